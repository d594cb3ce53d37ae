"""Timers for the CPU and for CUDA, and sampling until the answer is steady."""

import math
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import torch

from .case import Case
from .errors import describe, names_a_poison
from .protocol import Method

# Short calls are timed in blocks of about this length, so that the timer's own cost vanishes.
_BLOCK_S = 1e-3
_MOST_CALLS_IN_A_BLOCK = 200
_FEWEST_SAMPLES, _MOST_SAMPLES, _QUICK_SAMPLES = 10, 1000, 5
# Keeps the GPU busy while the host queues the work, so that queueing is not timed.
_HEAD_START_CYCLES = 1_000_000

Timer = Callable[[], float]
"""Takes one sample: seconds for one call."""


@dataclass(frozen=True)
class Timing:
    method: str
    method_reason: str | None
    calls: int
    median_us: float
    min_us: float
    max_us: float
    iqr_us: float


def measure(case: Case, device: torch.device, method: Method) -> Timing:
    is_cuda = device.type == "cuda"
    make_timer = _cuda_timer if is_cuda else _cpu_timer
    flush = _l2_flusher(device) if is_cuda and method.cold_l2 else None

    def prepare() -> None:
        case.restore()
        if flush:
            flush()

    warm_up = make_timer(case, prepare, 1)
    estimate_s = min(_sample(warm_up, 2, 1000, 0.002 if method.quick else 0.05, noise=0))
    block = min(math.ceil(_BLOCK_S / max(estimate_s, 1e-7)), _MOST_CALLS_IN_A_BLOCK)
    if case.is_in_place or flush:
        block = 1

    def calls() -> None:
        for _ in range(block):
            case()

    name, reason, work = "cuda-events" if is_cuda else "cpu", None, calls
    if is_cuda and method.cuda_graphs:
        try:
            name, work = "cuda-graph", _capture(case, calls, device).replay
        except Exception as error:
            if is_poisoned(error, device):
                raise
            reason = f"graph capture failed: {describe(error)}"
    timer = make_timer(work, prepare, block)
    if is_cuda:
        timer()
    fewest, most = (_QUICK_SAMPLES,) * 2 if method.quick else (_FEWEST_SAMPLES, _MOST_SAMPLES)
    samples = [1e6 * s for s in _sample(timer, fewest, most, method.max_seconds, method.max_noise)]
    low, median, high = statistics.quantiles(samples, n=4, method="inclusive")
    name += ", cold L2" if flush else ""
    return Timing(
        name, reason, len(samples) * block, median, min(samples), max(samples), high - low
    )


def is_poisoned(error: BaseException, device: torch.device) -> bool:
    """Whether the context is beyond use. The text alone misses some, so it is tried as well."""
    if device.type != "cuda":
        return False
    if names_a_poison(str(error)):
        return True
    # A harmless error can be left pending, and is cleared by being reported once.
    for _ in range(2):
        try:
            torch.cuda.synchronize(device)
            return bool(torch.ones(1, device=device).item() != 1)
        except RuntimeError:
            continue
    return True


def _sample(timer: Timer, fewest: int, most: int, seconds: float, noise: float) -> list[float]:
    """Until the median's standard error is under `noise`, or time is up. Never under two."""
    started = time.monotonic()
    samples = [timer(), timer()]
    while len(samples) < most:
        elapsed_s = time.monotonic() - started
        if elapsed_s > seconds and (len(samples) >= 3 or not noise):
            break
        # A steady few milliseconds can be luck, so a tenth of the time is always spent.
        if noise and len(samples) >= fewest and len(samples) % 5 == 0 and elapsed_s > seconds / 10:
            low, median, high = statistics.quantiles(samples, n=4)
            if high - low <= noise * median * math.sqrt(len(samples)):
                break
        samples.append(timer())
    return samples


def _cpu_timer(work: Callable[[], object], prepare: Callable[[], None], calls: int) -> Timer:
    def timer() -> float:
        prepare()
        start = time.perf_counter()
        work()
        return (time.perf_counter() - start) / calls

    return timer


def _cuda_timer(work: Callable[[], object], prepare: Callable[[], None], calls: int) -> Timer:
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))

    def timer() -> float:
        prepare()
        torch.cuda._sleep(_HEAD_START_CYCLES)
        start.record()
        work()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) / 1e3 / calls

    return timer


def _l2_flusher(device: torch.device) -> Callable[[], object]:
    size = getattr(torch.cuda.get_device_properties(device), "L2_cache_size", 0) or 128 << 20
    flush: Callable[[], object] = torch.empty(2 * size, dtype=torch.int8, device=device).zero_
    return flush


def _capture(case: Case, calls: Callable[[], None], device: torch.device) -> "torch.cuda.CUDAGraph":
    graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream(device)
    torch.cuda.synchronize(device)
    # Not `torch.cuda.graph`, which stays on its stream if the capture is aborted.
    with _scratch_generator(device), torch.cuda.stream(stream):
        case.restore()
        case()  # Libraries set themselves up on each new stream, which cannot be captured.
        case.restore()
        torch.cuda.synchronize(device)
        graph.capture_begin()
        try:
            calls()
        except BaseException:
            with suppress(RuntimeError):
                graph.capture_end()
            raise
        graph.capture_end()
    torch.cuda.synchronize(device)
    return graph


@contextmanager
def _scratch_generator(device: torch.device) -> Iterator[None]:
    """An aborted capture leaves its generator in capture mode, and every later `randn` fails."""
    generator = torch.cuda.default_generators[device.index]
    original = generator.graphsafe_get_state()
    generator.graphsafe_set_state(generator.clone_state())
    try:
        yield
    finally:
        generator.graphsafe_set_state(original)
