"""Reads files without storing them."""

from collections.abc import Iterator
from pathlib import Path

from laptime.core import clock, progress
from laptime.core.errors import BadInput, LaptimeError, UnknownFormat
from laptime.core.labels import Labels
from laptime.core.text import valid_text
from laptime.formats.parsing import containers, limits
from laptime.formats.parsing.document import Document
from laptime.formats.reading import Reading, read
from laptime.formats.registry import detect
from laptime.formats.sweeps.flaggems_folders import SUMMARY, sweep_folders
from laptime.intake import label_files
from laptime.intake.arrivals import Receipt
from laptime.intake.sources.local import files_below, packed_sweep


def read_only(path: Path, labels: Labels) -> Iterator[tuple[str, Reading]]:
    """The rows of a file, or of each file in a folder or archive, with that file's name."""
    passed_over = []
    for document in _documents(path, labels):
        name = valid_text(document.name)
        try:
            reading = read(document, detect(document), clock.today())
        except BadInput as error:
            is_among_others = path.is_dir() or document.name != str(path)
            if not (isinstance(error, UnknownFormat) and is_among_others):
                raise LaptimeError(f"{name}: {error}") from error
            passed_over.append(name)
            continue
        for warning in reading.warnings:
            progress.log.warning("Warning: %s: %s", name, warning)
        yield name, reading
    for warning in Receipt(passed_over=passed_over).warnings:
        progress.log.warning("%s", warning)


def _documents(path: Path, labels: Labels) -> Iterator[Document]:
    root, files = (path, files_below(path)) if path.is_dir() else (path.parent, [path])
    sweeps = sorted(map(Path, sweep_folders(file.as_posix() for file in files)))
    loose = [file for file in files if not any(sweep in file.parents for sweep in sweeps)]
    for source in (*sweeps, *loose):
        name, is_sweep = str(source), source in sweeps
        try:
            limits.check_size(source.stat().st_size)
            content = packed_sweep(source) if is_sweep else source.read_bytes()
            members = containers.unpack(content) if containers.is_container(content) else None
            # A FlagGems sweep makes sense only whole.
            if members is None or sweep_folders(members):
                members = {"": content}
            outer = label_files.nearest_on_disk(source / SUMMARY if is_sweep else source, [root])
            for member, data in members.items():
                name = f"{source}/{member}" if member else str(source)
                if not label_files.is_label_file(name):
                    inner = label_files.nearest_member(member, members, str(source))
                    yield Document(name, data, label_files.labelled(labels, inner or outer))
        except BadInput as error:
            raise LaptimeError(f"{name}: {error}") from error
