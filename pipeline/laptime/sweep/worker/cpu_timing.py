"""Times a call on a CPU, and notices when other programs kept it from running."""

import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

from . import sampling
from .case import Case
from .protocol import Method
from .sampling import Sample, Sampler

BUSY = "the machine was busy"

# A sample is disturbed if a thread stood in line for a processor for this share of it. Waking up
# takes a moment on an idle machine too, so short waits do not count.
_WAITING_SHARE, _SHORTEST_WAIT_S = 0.1, 2e-4


def sampler(case: Case, method: Method, cleanup: ExitStack) -> Sampler:
    def time_of(work: Callable[[], object]) -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    def one_call() -> float:
        case.restore()
        return time_of(case)

    estimate_s = sampling.warm_up(one_call, method)
    calls = 1 if case.is_in_place else sampling.calls_in_a_block(estimate_s)
    # After the warm-up, which starts torch's threads.
    threads = _open_threads(cleanup)

    def take() -> Sample:
        nonlocal calls
        case.restore()
        before = list(map(_waits, threads))
        seconds = time_of(sampling.repeated(case, calls))
        is_disturbed = any(
            waited_s - earlier_s
            > max(_WAITING_SHARE * seconds, _SHORTEST_WAIT_S * (turns - earlier_turns))
            for (earlier_s, earlier_turns), (waited_s, turns) in zip(
                before, map(_waits, threads), strict=True
            )
            if turns
        )
        each_s, timed_calls = seconds / calls, calls
        # A warm-up that was disturbed leaves the block too short, and a short one is slower.
        if not case.is_in_place and (wanted := sampling.calls_in_a_block(each_s)) > 2 * calls:
            calls, is_disturbed = wanted, True
        return Sample(each_s, BUSY if is_disturbed else None, calls=timed_calls)

    reason = "it launches nothing: its answer is a view of its input" if case.is_view else None
    return Sampler(take, "cpu", reason)


def _open_threads(cleanup: ExitStack) -> list[BinaryIO]:
    """Linux's account of each of this process's threads. Other systems keep none."""
    threads: list[BinaryIO] = []
    for path in Path("/proc/self/task").glob("*/schedstat"):
        with suppress(OSError):
            threads.append(cleanup.enter_context(path.open("rb", buffering=0)))
    return threads


def _waits(thread: BinaryIO) -> tuple[float, int]:
    """How long it has waited for a processor, and how often it got one. Zeros once it has ended."""
    try:
        thread.seek(0)
        _, waited_ns, turns = thread.read(100).split()
    except OSError:
        return 0, 0
    return int(waited_ns) / 1e9, int(turns)
