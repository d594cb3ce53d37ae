"""Files and folders on this machine."""

from pathlib import Path

from laptime import progress
from laptime.errors import BadInput, LaptimeError
from laptime.labels import Labels
from laptime.parsing import limits
from laptime.store.intake import Arrival, Intake


def files_below(folder: Path) -> list[Path]:
    """In name order, without hidden files."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts)
    )


def take_path(intake: Intake, path: Path, labels: Labels, origin: str) -> None:
    if not path.is_dir():
        take_file(intake, path, path.name, labels, origin)
        return
    files = files_below(path)
    if not files:
        raise LaptimeError(f"{path} holds no files.")
    for file in progress.track(f"Reading {path}", files):
        take_file(intake, file, file.relative_to(path).as_posix(), labels, origin)


def take_file(intake: Intake, path: Path, name: str, labels: Labels, origin: str) -> None:
    name = name.encode(errors="backslashreplace").decode()
    try:
        limits.check_size(path.stat().st_size)
        content = path.read_bytes()
    except OSError as error:
        raise LaptimeError(f"Cannot read {path}: {error.strerror}.") from error
    except BadInput as error:
        intake.refuse(Arrival(name, b"", labels, origin), str(error))
        return
    intake.take(Arrival(name, content, labels, origin))
