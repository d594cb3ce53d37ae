"""Tells finished files from those that are still being written."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from laptime.core import progress
from laptime.core.text import counted

MIN_SETTLE_S = 2

_UNFINISHED_SUFFIXES = (".part", ".partial", ".tmp", ".crdownload", ".download", ".filepart", "~")


def stamp_of(path: Path) -> str:
    """Changes whenever the file does."""
    status = path.stat()
    return f"{status.st_size}:{status.st_mtime_ns}"


def wait_to_settle(paths: Sequence[Path]) -> None:
    """So that a file which was dropped just before a run is taken by it."""
    waits_s = [0.0]
    for path in paths:
        with suppress(FileNotFoundError):
            age_s = time.time() - path.stat().st_mtime
            if abs(age_s) < MIN_SETTLE_S:
                waits_s.append(MIN_SETTLE_S - age_s)
    time.sleep(max(waits_s))


def warn_of_unfinished(paths: Iterable[Path]) -> None:
    if left := sorted(paths):
        files = counted(len(left), "file")
        progress.log.warning("Left %s that may still be being written, such as %s", files, left[0])


def finished(paths: Sequence[Path], settle_s: float = MIN_SETTLE_S) -> dict[Path, str]:
    """The files that have been left alone for `settle_s` and have no writer, with their stamps."""
    being_written = _open_for_writing() if paths else set()
    stamps = {}
    for path in paths:
        with suppress(FileNotFoundError):
            # A time far ahead is a wrong clock, not a file in the making.
            is_settled = abs(time.time() - path.stat().st_mtime) >= settle_s
            is_named_whole = not path.name.endswith(_UNFINISHED_SUFFIXES)
            if is_settled and is_named_whole and str(path.resolve()) not in being_written:
                stamps[path] = stamp_of(path)
    return stamps


def _open_for_writing() -> set[str]:
    """As far as this user may see. Only Linux tells the mode."""
    return {
        file.path
        for process in psutil.process_iter(["open_files"])
        for file in process.info["open_files"] or []
        if getattr(file, "mode", "r") != "r"
    }
