"""Finds archived files that are damaged, while backups still have them, and sets them aside."""

from pathlib import Path

from laptime.archive.loads import Archive, Load
from laptime.archive.refusals import Refusal, Refusals
from laptime.core import clock, progress
from laptime.core.errors import BadInput
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.core.text import valid_text

_ORIGIN = "archive"


def check_archive(home: Home) -> None:
    """Checks the files touched since the last check. One that has been restored is let back in."""
    archive, refusals = Archive(home), Refusals(home)
    stamp = _stamp_path(home)
    checked_ns = stamp.stat().st_mtime_ns if stamp.exists() else 0
    # The file system's clock dates the files, and it need not agree with ours.
    started = stamp.with_suffix(".started")
    started.parent.mkdir(exist_ok=True)
    started.touch()
    touched = [load_id for load_id in archive.ids() if archive.is_touched(load_id, checked_ns)]
    for load_id in progress.track("Checking the archive", touched):
        if load := read_record(home, load_id):
            try:
                archive.content(load)
            except BadInput as error:
                set_aside(home, load, str(error))
            else:
                refusals.remove(load_id)
    started.replace(stamp)


def check_all_next_time(home: Home) -> None:
    _stamp_path(home).unlink(missing_ok=True)


def read_record(home: Home, load_id: str) -> Load | None:
    archive = Archive(home)
    load = archive.get(load_id)
    if not load and (path := archive.record_path(load_id)).exists():
        _refuse(home, load_id, f"{path}: it is damaged", None)
    return load


def set_aside(home: Home, load: Load, cause: str) -> None:
    """It is tried again once its files change, and at each rebuild."""
    _refuse(home, load.load_id, cause, load)


def ids_set_aside(home: Home) -> set[str]:
    return {refusal.refusal_id for refusal in Refusals(home).all() if refusal.origin == _ORIGIN}


def _refuse(home: Home, load_id: str, cause: str, load: Load | None) -> None:
    refusals = Refusals(home)
    if refusals.has(load_id):
        return
    remedy = f"Ingest the original again, or run `laptime forget {load_id}`."
    refusal = Refusal(
        refusal_id=load_id,
        name=valid_text(load.name) if load else f"load {load_id}",
        origin=_ORIGIN,
        format=load.format if load else None,
        table=next(iter(load.row_counts), None) if load else None,
        labels=load.labels if load else Labels(),
        refused_at=clock.now(),
        reason=valid_text(f"{cause.removesuffix('.')}. {remedy}"),
    )
    refusals.add(refusal, None)


def _stamp_path(home: Home) -> Path:
    return home.build / "archive.checked"
