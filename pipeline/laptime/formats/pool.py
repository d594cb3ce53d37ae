"""Reads many files on all cores, and gives them back in their order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from laptime.core import masking, progress
from laptime.core.errors import LaptimeError
from laptime.formats.installed import installed_readers
from laptime.formats.tasks import Outcome, Task

Item = TypeVar("Item")

# A batch is large enough to spread the cost of validating, and small enough to share out evenly.
_FILES_IN_BATCH = 100
_BYTES_IN_BATCH = 4 << 20
# Reading takes several times a file's size, so a huge file is read alone.
_BYTES_AT_ONCE = 200 << 20


@dataclass
class _Batch(Generic[Item]):
    items: list[tuple[Item, Task]] = field(default_factory=list)
    size: int = 0
    outcomes: Future[list[Outcome]] | None = None

    @property
    def tasks(self) -> list[Task]:
        return [task for _, task in self.items if task.needs_reading]


def read_here(tasks: Sequence[Task]) -> list[Outcome]:
    # Only a process that reads pays for importing Polars, Pandera and the readers.
    from laptime.formats.batch import read_batch

    return read_batch(tasks)


def read_in_batches(
    items: Iterable[tuple[Item, Task]],
) -> Iterator[list[tuple[Item, Outcome | None]]]:
    """Each item beside the outcome of its task. One batch alone is read in this process."""
    cores = _cores()
    waiting = deque[_Batch[Item]]()
    pool = None
    try:
        for batch in _batches(items):
            while waiting and (
                len(waiting) > 2 * cores
                or batch.size + sum(earlier.size for earlier in waiting) > _BYTES_AT_ONCE
            ):
                yield _finish(waiting.popleft())
            waiting.append(batch)
            unstarted = [each for each in waiting if each.tasks and not each.outcomes]
            if pool or (cores > 1 and len(unstarted) > 1):
                pool = pool or _start_pool(cores)
                for each in unstarted:
                    each.outcomes = pool.submit(read_here, each.tasks)
        while waiting:
            yield _finish(waiting.popleft())
    except BrokenExecutor as error:
        raise LaptimeError(
            "A process that was reading files was killed, perhaps for lack of memory. Nothing "
            "accepted is lost: try again."
        ) from error
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def _batches(items: Iterable[tuple[Item, Task]]) -> Iterator[_Batch[Item]]:
    batch = _Batch[Item]()
    for item, task in items:
        batch.items.append((item, task))
        batch.size += task.size or len(task.content)
        if len(batch.items) >= _FILES_IN_BATCH or batch.size >= _BYTES_IN_BATCH:
            yield batch
            batch = _Batch()
    if batch.items:
        yield batch


def _finish(batch: _Batch[Item]) -> list[tuple[Item, Outcome | None]]:
    if batch.outcomes:
        outcomes = iter(batch.outcomes.result())
    else:
        outcomes = iter(read_here(batch.tasks) if batch.tasks else ())
    return [(item, next(outcomes) if task.needs_reading else None) for item, task in batch.items]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_pool(cores: int) -> ProcessPoolExecutor:
    if installed_readers():
        from laptime.formats.registry import all_formats

        # This warns of those that cannot be used, which each worker would otherwise repeat.
        all_formats()
    spawn = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(cores, spawn, _set_up_worker, (masking.own_patterns(),))


def _set_up_worker(secret_patterns: tuple[str, ...]) -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    masking.use_patterns(secret_patterns)
    progress.log.disabled = True
    os.environ["POLARS_MAX_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
