"""`inbox/<project>/`: files dropped for the next run. Each moves to the archive or `rejected/`."""

import errno
import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from laptime.core import clock, progress
from laptime.core.errors import BadInput, LaptimeError
from laptime.core.files import write_atomically
from laptime.core.hashing import short_hash
from laptime.core.home import Home
from laptime.core.labels import DEFAULT, Labels
from laptime.core.text import valid_text
from laptime.formats.parsing import limits
from laptime.formats.tasks import Unreadable
from laptime.intake import label_files
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival
from laptime.intake.sources.finished import (
    MIN_SETTLE_S,
    finished,
    stamp_of,
    wait_to_settle,
    warn_of_unfinished,
)
from laptime.intake.sources.local import files_below

# A run's labels go on applying to their folder for this long, for the sake of its late shards.
_LABELS_KEPT_S = 24 * 3600


def finished_files(home: Home, settle_s: float = MIN_SETTLE_S) -> dict[Path, str]:
    """Those that a run would take. A file waits while its `laptime.json` is being written."""
    paths = files_below(home.inbox)
    stamps = finished(paths, settle_s)
    waiting = {path.parent for path in paths if label_files.is_label_file(path)} - {
        path.parent for path in stamps if label_files.is_label_file(path)
    }
    return {
        path: stamp
        for path, stamp in stamps.items()
        if not label_files.is_label_file(path) and waiting.isdisjoint(path.parents)
    }


def digest(home: Home) -> str:
    """Changes when a file comes or goes, even one that is a copy of an earlier one."""
    found = []
    for path in files_below(home.inbox):
        with suppress(FileNotFoundError):
            found.append((path, path.stat().st_ctime_ns))
    return short_hash(found)


def drain(home: Home, intake: Intake, settle_s: float = MIN_SETTLE_S) -> None:
    paths = files_below(home.inbox)
    wait_to_settle(paths)
    _drop_old_labels(home)
    stamps = finished_files(home, settle_s)
    warn_of_unfinished(p for p in paths if p not in stamps and not label_files.is_label_file(p))
    oldest_first = sorted(stamps, key=lambda path: path.stat().st_mtime)
    taken: list[Path] = []

    def arrivals() -> Iterator[Arrival]:
        for path in progress.track("Reading the inbox", oldest_first):
            with _leaving_if_unreadable(path):
                arrival = _read(home, intake, path)
                if arrival and stamp_of(path) == stamps[path]:
                    taken.append(path)
                    yield arrival

    intake.take_all(arrivals())
    for path in taken:
        # If it was written again meanwhile, the next run takes the new one.
        with _leaving_if_unreadable(path):
            if stamp_of(path) == stamps[path]:
                path.unlink()
    _put_used_labels_away(home, taken)


def _used_labels(home: Home) -> Path:
    return home.sources / "inbox"


def _put_used_labels_away(home: Home, taken: Sequence[Path]) -> None:
    """A `laptime.json` that names no run and no commit is meant for every run, and stays."""
    left = files_below(home.inbox)
    emptied = {folder for path in taken for folder in path.parents} - {
        folder for path in left if not label_files.is_label_file(path) for folder in path.parents
    }
    for path in left:
        if label_files.is_label_file(path) and path.parent in emptied:
            with _leaving_if_unreadable(path), suppress(BadInput):
                if label_files.LabelFile(path.name, path).labels.keys() & {"run_id", "commit"}:
                    kept = _used_labels(home) / path.relative_to(home.inbox)
                    write_atomically(kept, path.read_bytes())
                    path.unlink()


def _drop_old_labels(home: Home) -> None:
    for path in files_below(_used_labels(home)):
        if time.time() - path.stat().st_mtime > _LABELS_KEPT_S:
            path.unlink()
            with suppress(OSError):
                os.removedirs(path.parent)


@contextmanager
def _leaving_if_unreadable(path: Path) -> Iterator[None]:
    try:
        with suppress(FileNotFoundError):
            yield
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise
        progress.log.warning("Warning: %s stays in the inbox: %s", path, error.strerror)


def _read(home: Home, intake: Intake, path: Path) -> Arrival | None:
    """None if it is refused unread."""
    relative = valid_text(path.relative_to(home.inbox).as_posix())
    project, _, name = (relative if "/" in relative else f"{DEFAULT}/{relative}").partition("/")
    try:
        labels = Labels(project)
        limits.check_size(path.stat().st_size)
    except LaptimeError as error:
        unread = Arrival(relative, b"", Labels(), "inbox", clock.today())
        intake.refuse(unread, Unreadable(str(error)))
        shutil.move(path, intake.refusals.content_path(intake.receipt.refused[-1]))
        return None
    # Projects never mix, so the inbox's own labels apply only to the files that lie beside them.
    folder = path.relative_to(home.inbox).parent.parts[:1]
    roots = [root.joinpath(*folder) for root in (home.inbox, _used_labels(home))]
    present, nearest = (label_files.nearest_on_disk(path, among) for among in (roots[:1], roots))
    arrival = Arrival(name, path.read_bytes(), labels, "inbox", is_update=True, label_file=present)
    return arrival if nearest == present else replace(arrival, left_label_file=nearest)
