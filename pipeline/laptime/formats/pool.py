"""Reads many files on all cores or on a cluster, and gives them back in their order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from laptime.core import masking, progress
from laptime.core.cluster import Cluster, connect
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.settings import usable_settings
from laptime.formats.installed import installed_readers
from laptime.formats.tasks import Outcome, Task

Item = TypeVar("Item")

# A batch is large enough to spread the cost of validating, and small enough to share out evenly.
_FILES_IN_BATCH = 100
_BYTES_IN_BATCH = 4 << 20
# Reading takes several times a file's size, so a huge file is read alone.
_BYTES_AT_ONCE = 200 << 20
_ONE_HOME_AT_A_TIME = threading.Lock()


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
    home: Home, items: Iterable[tuple[Item, Task]]
) -> Iterator[list[tuple[Item, Outcome | None]]]:
    """Each item beside the outcome of its task. One batch alone is read in this process."""
    waiting = deque[_Batch[Item]]()
    readers: Cluster | _Processes | None = None
    at_once, patterns = 2 * _cores(), masking.own_patterns()
    with ExitStack() as stack:
        for batch in _batches(items):
            while waiting and (
                len(waiting) > at_once
                or batch.size + sum(earlier.size for earlier in waiting) > _BYTES_AT_ONCE
            ):
                yield _finish(waiting.popleft(), readers)
            waiting.append(batch)
            unstarted = [each for each in waiting if each.tasks and not each.outcomes]
            if not readers and len(unstarted) > 1 and (readers := _readers(home, stack)):
                at_once = max(at_once, 2 * readers.thread_count())
            if readers:
                for each in unstarted:
                    each.outcomes = readers.submit(_read_elsewhere, each.tasks, patterns)
        while waiting:
            yield _finish(waiting.popleft(), readers)


class _Processes(ProcessPoolExecutor):
    """This machine's cores, with the methods of a cluster."""

    def __init__(self) -> None:
        if installed_readers():
            from laptime.formats.registry import all_formats

            # This warns of those that cannot be used, which each worker would otherwise repeat.
            all_formats()
        super().__init__(_cores(), multiprocessing.get_context("spawn"), _set_up_process)

    def thread_count(self) -> int:
        return _cores()

    def result(self, task: Future[list[Outcome]]) -> list[Outcome]:
        return task.result()


def _readers(home: Home, stack: ExitStack) -> Cluster | _Processes | None:
    settings = usable_settings(home).cluster
    if settings.scheduler:
        return stack.enter_context(connect(home, settings))
    return stack.enter_context(_processes()) if _cores() > 1 else None


@contextmanager
def _processes() -> Iterator[_Processes]:
    processes = _Processes()
    try:
        yield processes
    except BrokenExecutor as error:
        raise LaptimeError(
            "A process that was reading files was killed, perhaps for lack of memory. Nothing "
            "accepted is lost: try again."
        ) from error
    finally:
        processes.shutdown(cancel_futures=True)


def _read_elsewhere(tasks: Sequence[Task], secret_patterns: tuple[str, ...]) -> list[Outcome]:
    # The patterns hold for a whole process, and a cluster's worker may serve several homes.
    with _ONE_HOME_AT_A_TIME:
        masking.use_patterns(secret_patterns)
        return read_here(tasks)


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


def _finish(
    batch: _Batch[Item], readers: Cluster | _Processes | None
) -> list[tuple[Item, Outcome | None]]:
    if readers and batch.outcomes:
        found = readers.result(batch.outcomes)
    else:
        found = read_here(batch.tasks) if batch.tasks else []
    outcomes = iter(found)
    return [(item, next(outcomes) if task.needs_reading else None) for item, task in batch.items]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _set_up_process() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    progress.log.disabled = True
    os.environ["POLARS_MAX_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
