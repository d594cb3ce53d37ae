"""Decides how to time a call on a GPU, and whether to believe a graph.

Nothing here calls CUDA. `cuda.Cuda` does, and the tests put a model of a GPU in its place.
"""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Protocol

from . import sampling
from .devices import LOCKED
from .protocol import Method
from .sampling import Sample, Sampler

HOST = "host"
"""The method for an operator that launches nothing."""

# The GPU spins while the host queues a block, for this many times as long as queueing took.
_HEAD_START_FACTOR, _LEAST_HEAD_START_S, _MOST_HEAD_START_S = 2, 5e-4, 0.05
# A driver queues about a thousand launches and then blocks, and one call can be many launches.
_MOST_QUEUED_CALLS = 20
_TRIAL_SAMPLES = 3
# A graph shortens the gaps between kernels, so it may differ from events by this share, by a gap
# for each call, and by one launch of its own. Any more, and it holds other work than the call.
_GRAPH_SHARE, _GAP_S, _GRAPH_LAUNCH_S = 0.2, 2e-6, 5e-6
# A call of many kernels has many gaps. They come to under this share of the time to launch them.
_GAPS_SHARE_OF_QUEUEING = 0.4
# Even a kernel that does nothing takes longer than this.
_SHORTEST_KERNEL_S = 5e-7
# If the whole device is busy for this much longer than the stream, there is work on another.
_UNSEEN_FACTOR, _SYNCHRONISE_S = 2, 1e-4
_THROTTLED, _STARVED = "the GPU was throttled", "the GPU waited for a busy host"

Work = Callable[[], object]


@dataclass(frozen=True)
class EventTiming:
    seconds: float
    """Between the events around the work."""
    queueing_s: float
    """How long the host took to queue it."""
    is_starved: bool
    """Whether the head start was over before all was queued, so that the GPU may have waited."""
    clock_mhz: float | None
    """None if it could not be told."""


@dataclass(frozen=True)
class Graph:
    replay: Work
    is_empty: bool
    wrong_answer: str | None = None
    """How a replay's answer differs from a plain call's."""


class CannotCapture(Exception):
    """The context is still usable."""


class Gpu(Protocol):
    """A GPU with one case on it. Its timers first restore the inputs and, if asked, empty L2."""

    rated_mhz: float | None

    def call(self) -> object: ...
    def time_with_events(self, work: Work, head_start_s: float) -> EventTiming: ...
    def time_on_host(self, work: Work) -> float: ...
    def capture(self, calls: int) -> Graph: ...
    def throttle_reasons(self, work: Work) -> str | None: ...


class CaptureGuard:
    """A graph can end the process as it is captured, replayed or freed. A file tells the retry."""

    def __init__(self, marker: Path | None = None) -> None:
        self.has_died = bool(marker and marker.exists())
        self._marker = None if self.has_died else marker

    def arm(self) -> None:
        if self._marker:
            self._marker.touch()

    def disarm(self) -> None:
        """Once the case is over and its graphs are gone, whether or not they were any good."""
        if self._marker:
            self._marker.unlink(missing_ok=True)


@dataclass(frozen=True)
class _Plan:
    name: str
    work: Work
    calls: int
    head_start_s: float | None
    """None for the host's clock."""
    reason: str | None = None
    includes_host: bool = False


def sampler(gpu: Gpu, method: Method, is_in_place: bool, guard: CaptureGuard) -> Sampler:
    estimate_s = sampling.warm_up(
        lambda: gpu.time_with_events(gpu.call, _LEAST_HEAD_START_S).seconds, method
    )
    # Where something must happen between calls, each pays for a launch that a block would share.
    variant = ", cold L2" if method.cold_l2 else ", in place" if is_in_place else ""
    block = 1 if variant else sampling.calls_in_a_block(estimate_s)
    plan = _choose(gpu, block, method, guard)
    full_mhz = _full_clock_mhz(gpu, method)

    def take() -> Sample:
        if plan.head_start_s is None:
            return Sample(gpu.time_on_host(plan.work) / plan.calls, calls=plan.calls)
        timed, disturbance = gpu.time_with_events(plan.work, plan.head_start_s), None
        if timed.is_starved and not plan.includes_host:
            disturbance = _STARVED
        elif full_mhz and timed.clock_mhz and timed.clock_mhz < method.min_clock_share * full_mhz:
            disturbance = _THROTTLED
        return Sample(timed.seconds / plan.calls, disturbance, timed.clock_mhz, plan.calls)

    throttling = partial(_throttling, gpu, plan.work, full_mhz, method.min_clock_share)
    return Sampler(take, plan.name + variant, plan.reason, throttling)


def _choose(gpu: Gpu, block: int, method: Method, guard: CaptureGuard) -> _Plan:
    events, trial = _plan_events(gpu, min(block, _MOST_QUEUED_CALLS))
    if trial.is_starved:
        reason = "the GPU waits for the host during a call, so the host's time is included"
        return replace(events, name="cuda-events, with host", reason=reason, includes_host=True)
    on_host_s = min(gpu.time_on_host(events.work) for _ in range(_TRIAL_SAMPLES))
    if on_host_s > _UNSEEN_FACTOR * (trial.seconds + trial.queueing_s) + _SYNCHRONISE_S:
        reason = "it leaves work on another stream, which neither events nor a graph would see"
        return _Plan("cuda-synchronize", events.work, events.calls, None, reason)

    graph, reason_for_events = _capture(gpu, block, method, guard)
    idle_s = _trial(gpu, lambda: None, _LEAST_HEAD_START_S).seconds
    seems_idle = (trial.seconds - idle_s) / events.calls < _SHORTEST_KERNEL_S
    if seems_idle and (graph is None or graph.is_empty):
        reason = "it launches nothing on the GPU, so this is the host's time"
        return _Plan(HOST, sampling.repeated(gpu.call, block), block, None, reason)
    if graph is None:
        return replace(events, reason=reason_for_events)
    if doubt := _doubt(gpu, graph, block, trial, events.calls):
        return replace(events, reason=doubt)
    return _Plan("cuda-graph", graph.replay, block, _LEAST_HEAD_START_S)


def _plan_events(gpu: Gpu, calls: int) -> tuple[_Plan, EventTiming]:
    """The longest block that the host can queue within a head start, and a trial of it."""
    while True:
        work = sampling.repeated(gpu.call, calls)
        queueing_s = _trial(gpu, work, _LEAST_HEAD_START_S).queueing_s
        head_start_s = min(
            _LEAST_HEAD_START_S + _HEAD_START_FACTOR * queueing_s, _MOST_HEAD_START_S
        )
        trial = _trial(gpu, work, head_start_s)
        if not trial.is_starved or calls == 1:
            return _Plan("cuda-events", work, calls, head_start_s), trial
        calls //= 2


def _trial(gpu: Gpu, work: Work, head_start_s: float) -> EventTiming:
    """The best of a few samples, since a busy host only ever makes one worse."""
    samples = [gpu.time_with_events(work, head_start_s) for _ in range(_TRIAL_SAMPLES)]
    return min(samples, key=lambda sample: (sample.is_starved, sample.seconds))


def _capture(
    gpu: Gpu, block: int, method: Method, guard: CaptureGuard
) -> tuple[Graph | None, str | None]:
    if not method.cuda_graphs:
        return None, None
    if guard.has_died:
        return None, "an earlier attempt died while it captured a graph"
    guard.arm()
    try:
        return gpu.capture(block), None
    except CannotCapture as error:
        return None, f"graph capture failed: {error}"


def _doubt(gpu: Gpu, graph: Graph, block: int, trial: EventTiming, calls: int) -> str | None:
    """Why this graph does not stand for the call, if it does not."""
    if graph.is_empty:
        return "its graph is empty: it does not launch on the current stream"
    if graph.wrong_answer:
        return f"its graph gives another answer than the call: {graph.wrong_answer}"
    graph_s = _trial(gpu, graph.replay, _LEAST_HEAD_START_S).seconds / block
    events_s = trial.seconds / calls
    gaps_s = max(_GAP_S, _GAPS_SHARE_OF_QUEUEING * trial.queueing_s / calls)
    allowed_s = _GRAPH_SHARE * events_s + _GRAPH_LAUNCH_S / block
    if not -allowed_s - gaps_s <= graph_s - events_s <= allowed_s + _GAP_S:
        return f"its graph takes {1e6 * graph_s:.1f} us, but events give {1e6 * events_s:.1f} us"
    return None


def _full_clock_mhz(gpu: Gpu, method: Method) -> float | None:
    """The rated clock, or the one that the GPU is locked to."""
    trials = (gpu.time_with_events(gpu.call, _LEAST_HEAD_START_S) for _ in range(_TRIAL_SAMPLES))
    clocks = [trial.clock_mhz for trial in trials if trial.clock_mhz]
    is_low = gpu.rated_mhz and clocks and max(clocks) < method.min_clock_share * gpu.rated_mhz
    if is_low and gpu.throttle_reasons(gpu.call) in ("", LOCKED):
        return statistics.median(clocks)
    return gpu.rated_mhz


def _throttling(
    gpu: Gpu, work: Work, full_mhz: float | None, share: float, samples: Sequence[Sample]
) -> str | None:
    if not full_mhz or not any(sample.clock_mhz for sample in samples):
        return None
    if not (slow := sum(sample.disturbance == _THROTTLED for sample in samples)):
        return ""
    found = f"{slow} of {len(samples)} samples ran under {share:.0%} of {full_mhz:.0f} MHz"
    reasons = gpu.throttle_reasons(work)
    return f"{found}: {reasons}" if reasons else found
