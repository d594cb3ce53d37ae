"""Local files that match a pattern. They stay where they are."""

import glob
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.settings.sources import Source
from laptime.intake import label_files
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival, Bundle
from laptime.intake.sources.finished import finished, stamp_of, wait_to_settle, warn_of_unfinished
from laptime.intake.sources.local import files_below, found_files
from laptime.intake.sources.state import SourceState


def pull(home: Home, source: Source, state: SourceState, intake: Intake) -> None:
    pattern = Path(str(source.glob)).expanduser()
    fixed = list(takewhile(lambda part: not glob.has_magic(part), pattern.parts[:-1]))
    base = home.root.joinpath(*fixed)
    if not base.is_dir():
        raise LaptimeError(f"There is no folder {base}.")
    rest = "/".join(pattern.parts[len(fixed) :])
    matches = {base / match for match in glob.glob(rest, root_dir=base, recursive=True)}  # noqa: PTH207
    paths = {file for path in matches for file in (files_below(path) if path.is_dir() else [path])}

    stamps = {}
    for path in paths:
        with suppress(FileNotFoundError):
            stamps[path] = stamp_of(path)
    unseen = [path for path, stamp in stamps.items() if state.seen.get(str(path)) != stamp]
    marks = {path: _mark_of_faulty_labels(path, base) for path in unseen}
    unseen = sorted(p for p in unseen if state.seen.get(str(p)) != stamps[p] + marks[p])
    wait_to_settle(unseen)
    ready = finished(unseen)
    warn_of_unfinished(set(unseen) - ready.keys())
    stamps = {path: stamps[path] for path in stamps.keys() - set(unseen)} | ready
    changed = list(ready)
    # Oldest first, so that of two undated snapshots the newer one counts.
    changed.sort(key=lambda path: path.stat().st_mtime)
    template = Arrival("", b"", source.labels, source.name, is_update=True, bundle=Bundle())
    earlier_faults = len(intake.receipt.unreachable)
    early = [path for path in stamps if str(path) in state.early]
    late = [path for path in early if state.has_late_labels(*_labelling(path, base))]
    intake.take_all(found_files(intake, late, base, replace(template, is_relabelled=True)))
    intake.take_all(found_files(intake, changed, base, template))
    if faults := intake.receipt.unreachable[earlier_faults:]:
        raise LaptimeError(faults[0])
    state.seen = {str(path): stamp + marks.get(path, "") for path, stamp in stamps.items()}
    state.early = {}
    for path in (*early, *changed):
        state.note_labels(*_labelling(path, base)[:3])


def _labelling(path: Path, base: Path) -> tuple[str, float, str, float]:
    with suppress(FileNotFoundError):
        file = label_files.nearest_on_disk(path, [base])
        place, written_at = (file.name, Path(file.name).stat().st_mtime) if file else ("", 0)
        return str(path), path.stat().st_mtime, place, written_at
    return str(path), 0, "", 0


def _mark_of_faulty_labels(path: Path, base: Path) -> str:
    """So that a file which is refused for its labels is read again once they are mended."""
    file = label_files.nearest_on_disk(path, [base])
    return "" if label_files.is_sound(file) else " with faulty labels"
