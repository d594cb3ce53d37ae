"""Reads files without storing them."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from laptime.core import clock, progress
from laptime.core.errors import BadInput, LaptimeError, UnknownFormat
from laptime.core.labels import Labels
from laptime.core.text import valid_text
from laptime.formats.parsing import containers, limits
from laptime.formats.parsing.document import Document, parse_json
from laptime.formats.parsing.xml import scan_xml
from laptime.formats.reading import Reading, Unread, read
from laptime.formats.registry import detect
from laptime.formats.sweeps.flaggems_folders import SUMMARY, sweep_folders
from laptime.formats.twins import Twins
from laptime.intake import label_files
from laptime.intake.label_files import LabelFile
from laptime.intake.sources.local import files_below, packed_sweep

_File = tuple[str, bytes, LabelFile | None]


def read_only(path: Path, labels: Labels) -> Iterator[tuple[str, Reading]]:
    """As `read_each`, for callers that stop at a file that cannot be read."""
    for name, reading in read_each([path], labels):
        if isinstance(reading, Reading):
            yield name, reading
        elif reading.is_foreign:
            progress.log.warning("Passed over %s: %s.", name, reading.cause.removesuffix("."))
        else:
            raise LaptimeError(f"{name}: {reading.cause}")


def read_each(paths: list[Path], labels: Labels) -> list[tuple[str, Reading | Unread]]:
    """Each file, or each in a folder or archive, with its name.

    A copy counts once, and so does a run that is there in two formats.
    """
    files: list[tuple[str, Reading | Unread]] = []
    twins, seen = Twins[int](), set()
    for path in paths:
        for found in _files(path):
            name = valid_text(found[0])
            if isinstance(found[1], Unread):
                files.append((name, found[1]))
                continue
            reading = _read(found, labels, is_among_others=found[0] != str(path))
            if isinstance(reading, Reading):
                if (identity := (hashlib.sha256(found[1]).digest(), reading.labels)) in seen:
                    continue
                seen.add(identity)
                for warning in reading.warnings:
                    progress.log.warning("Warning: %s: %s", name, warning)
            files.append((name, reading))
            if isinstance(reading, Reading) and reading.likeness:
                given = label_files.labelled(labels, found[2])
                if pair := twins.add(len(files) - 1, reading.likeness, given):
                    kept, spare = (files[index][0] for index in pair)
                    files[pair[1]] = spare, Unread(f"it is the same run as {kept}", is_foreign=True)
    return files


def _read(file: _File, labels: Labels, is_among_others: bool) -> Reading | Unread:
    name, content, label_file = file
    try:
        document = Document(name, content, label_files.labelled(labels, label_file))
        try:
            format = detect(document)
        except UnknownFormat as error:
            if not is_among_others:
                raise
            _check_is_whole(document)
            return Unread(str(error).partition(". ")[0], is_foreign=True)
        return read(document, format, clock.today())
    except BadInput as error:
        return Unread(str(error))


def _check_is_whole(document: Document) -> None:
    """A report can be too damaged to be recognised, and must not pass for some other file."""

    def refuse_a_page(tag: str, attributes: dict[str, str], line: int) -> None:
        if tag.lower() == "html":
            raise BadInput("it is a web page, as a failed download leaves")

    name = document.name.removesuffix(".gz").lower()
    if name.endswith(".xml"):
        scan_xml(document, refuse_a_page, lambda tag: None)
    elif name.endswith(".json"):
        parse_json(document.text, dict)


def _files(path: Path) -> Iterator[_File | tuple[str, Unread]]:
    root, files = (path, files_below(path)) if path.is_dir() else (path.parent, [path])
    if not files:
        yield str(path), Unread("the folder is empty")
    sweeps = sorted(map(Path, sweep_folders(file.as_posix() for file in files)))
    loose = [file for file in files if not any(sweep in file.parents for sweep in sweeps)]
    for source in (*sweeps, *loose):
        try:
            yield from _members(source, root, source in sweeps)
        except (BadInput, OSError) as error:
            yield str(source), Unread(getattr(error, "strerror", None) or str(error))


def _members(source: Path, root: Path, is_sweep: bool) -> Iterator[_File]:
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
            yield name, data, label_files.nearest_member(member, members, str(source)) or outer
