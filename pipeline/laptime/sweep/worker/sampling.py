"""Sampling in turns until each answer is steady, whatever the timer."""

import math
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .protocol import Method

# Short calls are timed in blocks of about this length, so that the timer's own cost vanishes.
_BLOCK_S = 1e-3
_MOST_CALLS_IN_A_BLOCK = 200
_LEAST_SAMPLES, _QUICK_SAMPLES, _FULL_SAMPLES, _MOST_SAMPLES = 3, 5, 10, 1000
_WARM_UP_S, _QUICK_WARM_UP_S = 0.05, 0.002
# Samples that are still needed when time is up are waited for this many times as long.
_PATIENCE = 4
# A speed-up's interval misses the truth this often. Fewer pairs than eight cannot promise that.
_MISS_RATE, _LEAST_PAIRS = 0.01, 8


@dataclass(frozen=True)
class Sample:
    seconds: float
    """For one call."""
    disturbance: str | None = None
    """What was seen to slow it, other than the code. It is never told from the time itself."""
    clock_mhz: float | None = None
    calls: int = 1


@dataclass(frozen=True)
class Sampler:
    """A call, and the way that was chosen to time it."""

    take: Callable[[], Sample]
    method: str
    method_reason: str | None = None
    throttling: Callable[[Sequence[Sample]], str | None] = lambda _: None
    """How the device slowed these samples: empty if it did not, None if that cannot be told."""


@dataclass(frozen=True)
class Timing:
    method: str
    method_reason: str | None
    calls: int
    median_us: float
    min_us: float
    max_us: float
    iqr_us: float
    dropped_samples: int
    doubt: str | None
    """Why it should not be judged."""
    clock_mhz: float | None
    min_clock_mhz: float | None
    throttling: str | None


def warm_up(timer: Callable[[], float], method: Method) -> float:
    """Returns a first estimate of one call's seconds."""
    until = time.monotonic() + (_QUICK_WARM_UP_S if method.quick else _WARM_UP_S)
    seconds = [timer(), timer()]
    while len(seconds) < _MOST_SAMPLES and time.monotonic() < until:
        seconds.append(timer())
    return min(seconds)


def calls_in_a_block(estimate_s: float) -> int:
    return math.ceil(_BLOCK_S / max(estimate_s, _BLOCK_S / _MOST_CALLS_IN_A_BLOCK))


def repeated(call: Callable[[], object], times: int) -> Callable[[], None]:
    def block() -> None:
        for _ in range(times):
            call()

    return block


def in_turns(samplers: Sequence[Sampler], method: Method) -> list[list[Sample]]:
    """Each one's samples, one from each round, so that a slow spell falls on all of them."""
    taken: list[list[Sample]] = [[] for _ in samplers]
    sound: list[list[float]] = [[] for _ in samplers]
    # A fixed order could fall in step with something that recurs, such as a scheduler's slices.
    order, shuffle = list(range(len(samplers))), random.Random(0).shuffle
    started = time.monotonic()
    while not _is_enough(sound, len(taken[0]), time.monotonic() - started, method):
        shuffle(order)
        for index in order:
            taken[index].append(sample := samplers[index].take())
            if not sample.disturbance:
                sound[index].append(sample.seconds)
    return taken


def summarise(sampler: Sampler, samples: Sequence[Sample]) -> Timing:
    """Disturbed samples are left out. If that leaves too few, all count, and it is in doubt."""
    kept, doubt = [sample for sample in samples if not sample.disturbance], None
    if len(kept) < _LEAST_SAMPLES:
        [(cause, count)] = Counter(s.disturbance for s in samples if s.disturbance).most_common(1)
        kept, doubt = list(samples), f"{cause} in {count} of {len(samples)} samples"
    times_us = [1e6 * sample.seconds for sample in kept]
    clocks = [sample.clock_mhz for sample in kept if sample.clock_mhz]
    low, median, high = statistics.quantiles(times_us, n=4, method="inclusive")
    return Timing(
        sampler.method,
        sampler.method_reason,
        sum(sample.calls for sample in kept),
        median,
        min(times_us),
        max(times_us),
        high - low,
        len(samples) - len(kept),
        doubt,
        round(statistics.median(clocks)) if clocks else None,
        round(min(clocks)) if clocks else None,
        sampler.throttling(kept),
    )


def speedup_interval(
    ours: Sequence[Sample], baseline: Sequence[Sample]
) -> tuple[float, float] | None:
    """For the median of the rounds' ratios. It is the sign test's, which assumes no shape."""
    ratios = sorted(
        theirs.seconds / mine.seconds
        for mine, theirs in zip(ours, baseline, strict=True)
        if mine.seconds and not (mine.disturbance or theirs.disturbance)
    )
    count = len(ratios)
    if count < _LEAST_PAIRS:
        return None
    outside, ways = 0, 1
    while 2 * (ways := ways + math.comb(count, outside + 1)) / 2**count <= _MISS_RATE:
        outside += 1
    return ratios[outside], ratios[-1 - outside]


def _is_enough(sound: list[list[float]], rounds: int, elapsed_s: float, method: Method) -> bool:
    """Whether each median is known well enough, or time is up."""
    if rounds < _LEAST_SAMPLES:
        return False
    count, allowed_s = min(map(len, sound)), method.max_seconds * len(sound)
    needed = _LEAST_PAIRS if len(sound) > 1 else _LEAST_SAMPLES
    if elapsed_s > allowed_s:
        return count >= needed or method.quick or elapsed_s > _PATIENCE * allowed_s
    if method.quick:
        return count >= max(needed, _QUICK_SAMPLES)
    # A steady few milliseconds can be luck, so a tenth of the time is always spent.
    is_due = count >= _FULL_SAMPLES and rounds % 5 == 0 and elapsed_s > allowed_s / 10
    return count >= _MOST_SAMPLES or (is_due and all(_is_steady(s, method) for s in sound))


def _is_steady(seconds: list[float], method: Method) -> bool:
    low, median, high = statistics.quantiles(seconds, n=4)
    return high - low <= method.max_noise * median * math.sqrt(len(seconds))
