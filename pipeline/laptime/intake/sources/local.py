"""Files and folders on this machine."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from laptime.core import progress
from laptime.core.errors import BadInput
from laptime.core.text import valid_text
from laptime.formats.parsing import containers, limits
from laptime.formats.sweeps.flaggems_folders import RECORD, SUMMARY, sweep_folders
from laptime.formats.tasks import Unreadable
from laptime.intake import label_files
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival, Bundle


def files_below(folder: Path) -> list[Path]:
    """In name order, without hidden files."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not containers.is_hidden(path.relative_to(folder).as_posix())
    )


def take_paths(intake: Intake, paths: Sequence[Path], template: Arrival) -> None:
    """Files and folders that the user named. Their files get the template's labels and origin."""
    bundles = {path: Bundle() for path in paths if path.is_dir()}

    def arrivals() -> Iterator[Arrival]:
        for path in paths if bundles else progress.track("Reading files", paths):
            if bundle := bundles.get(path):
                folder = path.resolve()
                in_folder = replace(template, bundle=bundle)
                yield from found_files(intake, files_below(folder), folder, in_folder, True)
            elif len(paths) == 1 and label_files.is_label_file(path):
                intake.receipt.unreachable.append(f"{path} holds only labels. Ingest its folder.")
            else:
                yield from _read(intake, path, path.parent, replace(template, name=path.name))

    intake.take_all(arrivals())
    intake.receipt.unreachable += [
        f"{path} holds no file of a format that laptime knows."
        for path, bundle in bundles.items()
        if not bundle.has_known_format
    ]


def found_files(
    intake: Intake, paths: Sequence[Path], root: Path, template: Arrival, names_root: bool = False
) -> Iterator[Arrival]:
    """Files that were found below `root`. Each is named by its path from there, or from above."""
    base = root.parent if names_root else root
    for folder in map(Path, sorted(sweep_folders(path.as_posix() for path in paths))):
        # A FlagGems sweep makes sense only whole, so it is archived as one file.
        content = packed_sweep(folder)
        label_file = label_files.nearest_on_disk(folder / SUMMARY, [root])
        name = valid_text(f"{folder.name}.tar")
        yield replace(template, name=name, content=content, label_file=label_file)
        paths = [path for path in paths if folder not in path.parents]
    for path in progress.track("Reading files", paths):
        name = path.relative_to(base).as_posix()
        yield from _read(intake, path, root, replace(template, name=name))


def packed_sweep(folder: Path) -> bytes:
    """A FlagGems sweep's folder as one file."""
    parts = [folder / SUMMARY, *sorted(folder.glob(f"*/{RECORD}"))]
    return containers.pack(
        {part.relative_to(folder).as_posix(): part.read_bytes() for part in parts}
    )


def _read(intake: Intake, path: Path, root: Path, template: Arrival) -> Iterator[Arrival]:
    """The file, or nothing if it cannot be had. The receipt then says why."""
    if label_files.is_label_file(path):
        return
    template = replace(template, name=valid_text(template.name))
    try:
        label_file = label_files.nearest_on_disk(path, [root])
        limits.check_size(path.stat().st_size)
        content = path.read_bytes()
    except OSError as error:
        intake.receipt.unreachable.append(f"Cannot read {path}: {error.strerror}.")
    except BadInput as error:
        intake.refuse(template, Unreadable(f"{error} It is still at {path}."))
    else:
        yield replace(template, content=content, label_file=label_file)
