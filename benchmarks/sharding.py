"""Plans from earlier days of PyTorch's history, scored on the next day; and planning speed."""

import gzip
import json
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from statistics import mean, median, quantiles

import duckdb
from pytest_split.algorithms import Algorithms

from benchmarks.harness import Figure, best_of, build, corpus, in_turns, ingest, ratio
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.sharding.plan import Item, schedule
from laptime.sharding.planner import Layout, Workload, make_plan
from laptime.sharding.workload import read_workload

LAYOUT = Layout(lanes=3, split_over_s=600, serial=("distributed/*",))
TARGETS = {8: 1.05, 16: 1.10}
PIECE_COST_S = 10
WORK_BOUND_TARGETS = {8: 1.10, 16: 1.22}

Shards = list[list[Item]]


@dataclass(frozen=True)
class Case:
    weights: Workload
    """From the dbt models, which had seen only earlier days."""
    last: dict[str, float]
    """The previous day's times, which is what the peers plan from."""
    actual: dict[str, float]


@dataclass(frozen=True)
class Node:
    nodeid: str

    def __str__(self) -> str:
        return self.nodeid


def backtest_cases(scratch: Path) -> Iterator[Case]:
    home = Home.create(scratch / "home")
    for earlier, later in pairwise(sorted(corpus("pytorch-history/test-times").iterdir())):
        ingest(home, earlier.name, earlier.read_bytes(), Labels())
        build(home, "+shard_weights +test_weights +fallback_weights +run_reports")
        before, after = (json.loads(gzip.decompress(p.read_bytes())) for p in (earlier, later))
        with duckdb.connect(home.draft_database) as database:
            for job, config in ((j, c) for j in after if j != "default" for c in after[j] if c):
                old, new = before.get(job, {}).get(config, {}), after[job][config]
                changed = {file: s for file, s in new.items() if file in old and old[file] != s}
                if len(changed) >= max(50, len(new) / 2):
                    weights = read_workload(database, "default", job, config, list(changed))
                    yield Case(weights, {file: old[file] for file in changed}, changed)


def wall_s(items: list[Item]) -> float:
    slots = schedule(items, LAYOUT.lanes)
    return max((slot.start_s + slot.item.predicted_s for slot in slots), default=0)


def score(shards: Shards, actual: dict[str, float]) -> float:
    """The slowest shard, over a lower bound for a planner that knew the day's times."""
    ran = [[i._replace(predicted_s=actual[i.name] / i.pieces) for i in items] for items in shards]
    pieces = equal_pieces(actual)
    bound_s = max(work_s(pieces) / len(shards), *(item.predicted_s for item in pieces))
    return max(map(wall_s, ran)) / bound_s


def work_bound_score(shards: Shards, actual: dict[str, float]) -> float:
    """The slowest shard, with each piece charged, over an even share of the day's work."""

    def as_run(item: Item) -> Item:
        cost_s = PIECE_COST_S if item.pieces > 1 else 0
        return item._replace(predicted_s=actual[item.name] / item.pieces + cost_s)

    slowest_s = max(wall_s([as_run(item) for item in items]) for items in shards)
    return slowest_s / (work_s(equal_pieces(actual)) / len(shards))


def work_s(items: list[Item]) -> float:
    return sum(item.predicted_s / (1 if item.serial else LAYOUT.lanes) for item in items)


def equal_pieces(times: dict[str, float]) -> list[Item]:
    counts = {file: max(math.ceil(seconds / 600), 1) for file, seconds in times.items()}
    return [
        Item(file, times[file] / counts[file], file.startswith("distributed/"), i + 1, counts[file])
        for file in sorted(times)
        for i in range(counts[file])
    ]


def ours(case: Case, count: int) -> Shards:
    return [shard.items for shard in make_plan(case.weights, count, LAYOUT).shards]


def ours_choosing_sizes(case: Case, count: int) -> Shards:
    layout = replace(LAYOUT, split_over_s=None, piece_cost_s=PIECE_COST_S)
    return [shard.items for shard in make_plan(case.weights, count, layout).shards]


def pytorch(case: Case, count: int) -> Shards:
    """Longest first, its best order. Serial items go to as few shards as hold them."""
    items = sorted(equal_pieces(case.last), key=lambda item: (not item.serial, -item.predicted_s))
    serial_s = sum(item.predicted_s for item in items if item.serial)
    share_s = (serial_s + sum(i.predicted_s for i in items if not i.serial) / LAYOUT.lanes) / count
    serial_shards = max(math.ceil(serial_s / share_s), 1)
    shards: Shards = [[] for _ in range(count)]
    costs = [0.0] * count
    for item in items:
        index = min(
            range(min(serial_shards, count) if item.serial else count), key=costs.__getitem__
        )
        shards[index].append(item)
        costs[index] = wall_s(shards[index])
    return shards


def pytest_split(algorithm: Algorithms) -> Callable[[Case, int], Shards]:
    def planner(case: Case, count: int) -> Shards:
        items = {f"{item.name}#{item.piece}": item for item in equal_pieces(case.last)}
        seconds = {name: item.predicted_s for name, item in items.items()}
        groups = algorithm.value(count, list(map(Node, items)), seconds)
        return [[items[node.nodeid] for node in group.selected] for group in groups]

    return planner


def backtest(scratch: Path) -> Iterator[Figure]:
    cases = list(backtest_cases(scratch))
    planners = {"laptime": ours, "PyTorch's rule": pytorch}
    planners |= {f"pytest-split {a.name}": pytest_split(a) for a in Algorithms}
    choosing = {"laptime, choosing its pieces' size": ours_choosing_sizes}
    for count in TARGETS:
        for name, planner in (planners | choosing).items():
            plans = [(planner(case, count), case.actual) for case in cases]
            if name in planners:
                target = TARGETS[count] if planner is ours else None
                yield summary(f"{name}, {count} shards", [score(*plan) for plan in plans], target)
            target = WORK_BOUND_TARGETS[count] if name in choosing else None
            scores = [work_bound_score(*plan) for plan in plans]
            yield summary(f"{name}, {count} shards, over the work bound", scores, target)


def summary(name: str, scores: list[float], at_most: float | None) -> Figure:
    detail = f"median {median(scores):.2f}, p95 {quantiles(scores, n=20)[-1]:.2f}"
    return Figure(name, mean(scores), at_most, detail=f"{detail}, {len(scores)} cases")


def suite(count: int, per_file: int) -> Workload:
    draw = random.Random(0).lognormvariate
    tests = {
        f"tests/test_{f}.py": {f"Test{t // 25}::test_{t}": draw(0, 1.5) for t in range(per_file)}
        for f in range(count // per_file)
    }
    return Workload({file: sum(seconds.values()) for file, seconds in tests.items()}, tests)


def speed(per_file: int, shape: str) -> Iterator[Figure]:
    small, large = suite(100_000, per_file), suite(1_000_000, per_file)
    flat = {f"{file}::{t}": s for file, tests in small.tests.items() for t, s in tests.items()}
    nodes = list(map(Node, flat))

    def plan_s(workload: Workload) -> float:
        return best_of(1, lambda: make_plan(workload, 64, Layout()))

    # The small plan is timed ten times over: one alone could fall wholly in a fast spell.
    small_s, large_s, peer_s = in_turns(
        5,
        lambda _: mean(plan_s(small) for _ in range(10)),
        lambda _: plan_s(large),
        lambda _: best_of(1, lambda: Algorithms.least_duration.value(64, nodes, flat)),
    )
    yield ratio(f"100,000 tests, {shape}, over least_duration", small_s, peer_s, 3)
    yield ratio(f"Ten times the tests, {shape}", large_s, small_s, 15)


def run(scratch: Path) -> Iterator[Figure]:
    yield from speed(1000, "1,000 to a file")
    yield from speed(1, "each a file")
    yield from backtest(scratch)
