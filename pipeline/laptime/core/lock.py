"""One process at a time."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from laptime.core import progress


@contextmanager
def locked(path: Path, waiting_for: str) -> Iterator[int]:
    """Hold the lock, and yield its descriptor.

    A child that inherits the descriptor holds the lock too. So if its parent is killed, the next
    process still waits until the orphan has gone.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as handle:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            progress.report(f"Waiting for {waiting_for}")
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield handle.fileno()


def is_locked(path: Path) -> bool:
    with path.open("a") as handle:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def hold_until_exit(path: Path) -> None:
    fcntl.flock(os.open(path, os.O_WRONLY | os.O_CREAT, 0o666), fcntl.LOCK_EX)
