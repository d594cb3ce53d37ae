"""Zip and tar files. They are read in memory, so a member's name never becomes a path."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from laptime.core.errors import BadInput
from laptime.core.files import GZIP_MAGIC
from laptime.core.text import valid_text
from laptime.formats.parsing import limits

_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)


def is_hidden(name: str) -> bool:
    parts = [part for part in PurePosixPath(name).parts if part not in ("..", ".test_durations")]
    return any(part.startswith(".") or part == "__MACOSX" for part in parts)


def is_container(content: bytes) -> bool:
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return True
    try:
        return _decompressed(content).read(262)[257:] == b"ustar"
    except _DAMAGE:
        return False


def unpack(content: bytes) -> dict[str, bytes]:
    """Every regular file by its path, those of inner containers too. All of them, or an error."""
    try:
        return dict(_members(content, _Budget(), depth=1))
    except _DAMAGE as error:
        raise BadInput(f"the archive is truncated, damaged or encrypted ({error})") from error


def pack(members: dict[str, bytes]) -> bytes:
    """A tar file whose bytes depend on nothing but the members."""
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return out.getvalue()


@dataclass
class _Budget:
    members: int = 0
    size: int = 0

    def spend(self, size: int) -> None:
        limits.check_size(size)
        self.members += 1
        self.size += size
        if self.members > limits.MAX_MEMBERS:
            raise BadInput(f"the archive has more than {limits.MAX_MEMBERS:,} members. Split it.")
        if self.size > limits.MAX_UNPACKED_BYTES:
            mebibytes = limits.MAX_UNPACKED_BYTES >> 20
            raise BadInput(f"the archive unpacks to more than {mebibytes:,} MiB. Split it.")


def _members(content: bytes, budget: _Budget, depth: int) -> Iterator[tuple[str, bytes]]:
    if depth > limits.MAX_CONTAINER_DEPTH:
        raise BadInput(f"archives are nested more than {limits.MAX_CONTAINER_DEPTH} deep")
    seen: set[str] = set()
    for name, data in (_zip if content.startswith(b"PK") else _tar)(content, budget):
        name = valid_text(name).removeprefix("./")
        if name in seen:
            name = f"{len(seen)}/{name}"
        seen.add(name)
        if is_hidden(name):
            continue
        if is_container(data):
            yield from ((f"{name}/{n}", inner) for n, inner in _members(data, budget, depth + 1))
        else:
            yield name, data


def _zip(content: bytes, budget: _Budget) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            budget.spend(member.file_size)
        for member in archive.infolist():
            if not member.is_dir():
                with archive.open(member) as stream:
                    yield member.filename, stream.read(member.file_size + 1)


def _tar(content: bytes, budget: _Budget) -> Iterator[tuple[str, bytes]]:
    stream = _decompressed(content)
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for member in archive:
            budget.spend(member.size)
            if member.isfile() and (file := archive.extractfile(member)):
                yield member.name, file.read()
        # tarfile takes a cut or damaged header for the end. The true end is zeros.
        stream.seek(archive.offset)
        ending = stream.read(1 << 24)
        if len(ending) < tarfile.BLOCKSIZE or ending.strip(b"\0"):
            raise tarfile.ReadError("its end is missing")


def _decompressed(content: bytes) -> io.BufferedIOBase:
    raw = io.BytesIO(content)
    if content.startswith(GZIP_MAGIC):
        return gzip.GzipFile(fileobj=raw)
    if content.startswith(b"BZh"):
        return bz2.BZ2File(raw)
    return lzma.LZMAFile(raw) if content.startswith(b"\xfd7zXZ") else raw
