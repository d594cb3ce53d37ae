"""From a workload to a plan, for a number of shards or for a deadline."""

import fnmatch
import gc
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from laptime.core.errors import LaptimeError
from laptime.core.numbers import duration
from laptime.sharding.costs import Costs
from laptime.sharding.packing import pack
from laptime.sharding.pieces import cut
from laptime.sharding.plan import Item, Plan

DEFAULT_SPLIT_OVER_S = 600.0
MAX_SHARDS = 10_000
# Every file costs something to start. This also keeps files of no weight from piling up.
_LEAST_S = 0.001
# The sizes of piece that are tried, as shares of what each lane has to do.
_SIZES = (1.5, 1, 0.7, 0.5, 0.35, 0.25, 0.17, 0.12)
# Any forecast may be off, and the longest item does the most harm when it is. So a plan is judged
# as if that item took this much longer.
_FORECAST_ERROR = 0.05
# A piece may cost more than is known, so a finer plan must be clearly better than a coarser one.
_COARSER_ALLOWANCE = 1.01


@dataclass(frozen=True)
class Workload:
    files: Mapping[str, float]
    tests: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """Seconds for each test within a file, where they are known."""
    setups: Mapping[str, float] = field(default_factory=dict)
    """The seconds of a file that each of its pieces would spend again."""
    costs: Costs = field(default_factory=Costs)


@dataclass(frozen=True)
class Layout:
    lanes: int = 1
    split_over_s: float | None = None
    """0 never splits. None leaves it to the planner."""
    serial: tuple[str, ...] = ()
    piece_cost_s: float | None = None
    """None takes what the workload has learnt."""


def make_plan(workload: Workload, shard_count: int, layout: Layout) -> Plan:
    # Planning makes many objects and no cycles. Looking for them would take a third of the time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return _best(list(_Job(workload, layout).plans(shard_count)))
    finally:
        if was_collecting:
            gc.enable()


def plan_for_deadline(workload: Workload, deadline_s: float, layout: Layout) -> Plan:
    """The plan with the fewest shards that is predicted to finish in time."""
    job = _Job(workload, layout)
    spare_s = deadline_s - workload.costs.shard_s
    longest = max(job.finest(spare_s), key=lambda item: item.predicted_s)
    if longest.predicted_s > spare_s:
        cause = _too_long(workload, layout, longest, spare_s)
        raise LaptimeError(f"No number of shards finishes in {deadline_s / 60:g} min: {cause}")
    for shard_count in range(max(math.ceil(job.work_s / spare_s - 1e-9), 1), MAX_SHARDS + 1):
        if in_time := [plan for plan in job.plans(shard_count) if plan.predicted_s <= deadline_s]:
            return _best(in_time)
    raise LaptimeError(f"Finishing in {deadline_s / 60:g} min takes over {MAX_SHARDS:,} shards.")


def _best(plans: Sequence[Plan]) -> Plan:
    if len(plans) == 1:
        return plans[0]
    times = [_with_forecast_error(plan) for plan in plans]
    allowed_s = _COARSER_ALLOWANCE * min(times)
    return next(plan for plan, time_s in zip(plans, times, strict=True) if time_s <= allowed_s)


def _with_forecast_error(plan: Plan) -> float:
    longest_s = max((item.predicted_s for shard in plan.shards for item in shard.items), default=0)
    return plan.predicted_s + _FORECAST_ERROR * longest_s


def _too_long(workload: Workload, layout: Layout, longest: Item, spare_s: float) -> str:
    start = f"each shard takes {duration(workload.costs.shard_s)} beyond its tests"
    if spare_s <= 0:
        return f"{start}."
    subject = f"a piece of {longest.name}" if longest.pieces > 1 else longest.name
    if layout.split_over_s is not None or not (
        longest.name in workload.tests or longest.pieces > 1
    ):
        remedy = f"Try --split-over {spare_s / 2:g}."
    elif longest.name in workload.tests:
        remedy = "That is one test, with its set-up."
    else:
        remedy = f"Try --split-over {spare_s / 2:g}, or a lower --piece-cost."
    also = f", and {start}" if workload.costs.shard_s else ""
    return f"{subject} alone takes {duration(longest.predicted_s)}{also}. {remedy}"


class _Job:
    """A workload's files with their costs, and the ways to cut them."""

    def __init__(self, workload: Workload, layout: Layout) -> None:
        self._workload, self._layout = workload, layout
        costs = workload.costs
        self._chooses_size = layout.split_over_s is None and (
            layout.piece_cost_s is not None or costs.knows_pieces
        )
        globs = "|".join(map(fnmatch.translate, layout.serial))
        serial = re.compile(globs) if globs else None
        self._files = []
        for name in sorted(workload.files):
            seconds = workload.files[name] * costs.slowness + costs.file_s
            if costs.test_s:
                seconds += costs.test_s * len(workload.tests.get(name, ()))
            is_serial = serial is not None and serial.match(name) is not None
            self._files.append(Item(name, seconds if seconds > _LEAST_S else _LEAST_S, is_serial))

    @cached_property
    def work_s(self) -> float:
        """What one shard would take, if every lane were busy to the end."""
        lanes = self._layout.lanes
        return sum(file.predicted_s / (1 if file.serial else lanes) for file in self._files)

    def plans(self, shard_count: int) -> Iterator[Plan]:
        """One for each way to cut the files, the coarsest first."""
        if self._chooses_size:
            sizes = [math.inf, *(share * self.work_s / shard_count for share in _SIZES)]
            cuts = [self._cut(size_s, size_s) for size_s in sizes]
        else:
            cuts = [self._cut_by_rule(shard_count)]
        for _, [items, *_] in groupby(cuts, len):
            yield pack(items, shard_count, self._layout.lanes, self._workload.costs.shard_s)

    def finest(self, spare_s: float) -> list[Item]:
        """Items that are as short as any number of shards would make them, or short enough."""
        if not self._chooses_size:
            return self._cut_by_rule(MAX_SHARDS)
        size_s = max(spare_s / 100, self.work_s / MAX_SHARDS)
        return self._cut(size_s, size_s)

    def _cut_by_rule(self, shard_count: int) -> list[Item]:
        if (size_s := self._layout.split_over_s) is not None:
            return self._cut(size_s or math.inf, size_s or math.inf)
        total_s = sum(self._workload.files.values())
        half_a_lane_s = max(total_s / (shard_count * self._layout.lanes) / 2, _LEAST_S)
        return self._cut(min(DEFAULT_SPLIT_OVER_S, half_a_lane_s), DEFAULT_SPLIT_OVER_S)

    def _cut(self, by_time_s: float, by_hash_s: float) -> list[Item]:
        """Files whose tests have times are cut over the first size, and others over the second."""
        workload, items = self._workload, []
        for file in self._files:
            if file.predicted_s <= by_time_s:
                items.append(file)
                continue
            tests = workload.tests.get(file.name)
            if tests and (each_s := workload.costs.test_s):
                tests = {test: seconds + each_s for test, seconds in tests.items()}
            shared_s = workload.costs.file_s + workload.setups.get(file.name, 0)
            piece_s = shared_s if self._layout.piece_cost_s is None else self._layout.piece_cost_s
            items += cut(file, by_time_s if tests else by_hash_s, tests, shared_s, piece_s)
        return items
