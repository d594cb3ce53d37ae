"""Files and folders on this machine."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from laptime import progress
from laptime.errors import BadInput, LaptimeError
from laptime.labels import Labels
from laptime.parsing import limits
from laptime.parsing.containers import is_hidden
from laptime.store.intake import Arrival, Intake


def files_below(folder: Path) -> list[Path]:
    """In name order, without hidden files."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not is_hidden(path.relative_to(folder).as_posix())
    )


def take_path(intake: Intake, path: Path, labels: Labels, origin: str) -> None:
    if not path.is_dir():
        take_file(intake, path, Arrival(path.name, b"", labels, origin))
        return
    handled = intake.receipt.handled
    folder = path.resolve()
    take_files(intake, files_below(folder), folder.parent, Arrival("", b"", labels, origin))
    if intake.receipt.handled == handled:
        raise LaptimeError(f"{path} holds no file of a format that laptime knows.")


def take_file(intake: Intake, path: Path, template: Arrival) -> None:
    if arrival := _read(intake, path, template):
        intake.take(arrival)


def take_files(intake: Intake, paths: Sequence[Path], base: Path, template: Arrival) -> None:
    """Files that were found, not asked for by name. Each is named by its path from `base`."""
    arrivals = (
        _read(intake, path, replace(template, name=path.relative_to(base).as_posix()))
        for path in progress.track("Reading files", paths)
    )
    intake.take_all(filter(None, arrivals))


def _read(intake: Intake, path: Path, template: Arrival) -> Arrival | None:
    template = replace(template, name=template.name.encode(errors="backslashreplace").decode())
    try:
        limits.check_size(path.stat().st_size)
        return replace(template, content=path.read_bytes())
    except OSError as error:
        raise LaptimeError(f"Cannot read {path}: {error.strerror}.") from error
    except BadInput as error:
        intake.refuse(template, f"{error} It is still at {path}.")
        return None
