"""Checksums of whole database files.

DuckDB notices a damaged block only when a query reads it, and a daily run reads few of them.
"""

import os
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from laptime.core.files import write_atomically

_PART_BYTES = 1 << 22


def seal(database: Path) -> None:
    write_atomically(seal_path(database), f"{_checksum(database)} {_stamp(database)}")


def is_sealed(database: Path) -> bool:
    return seal_path(database).exists()


def is_intact(database: Path, trust_stamp: bool = False) -> bool:
    """Whether the file is as it was sealed. With `trust_stamp`, an untouched one is not read."""
    try:
        checksum, _, stamp = seal_path(database).read_text(errors="replace").partition(" ")
        return (trust_stamp and stamp == _stamp(database)) or checksum == _checksum(database)
    except FileNotFoundError:
        return False


def seal_path(database: Path) -> Path:
    return database.with_suffix(".crc32")


def _stamp(database: Path) -> str:
    status = database.stat()
    return f"{status.st_size}:{status.st_mtime_ns}"


def _checksum(database: Path) -> str:
    """The checksum of its parts' checksums, so that all cores can help."""

    def of_part(start: int) -> bytes:
        return zlib.crc32(os.pread(stream.fileno(), _PART_BYTES, start)).to_bytes(4)

    with database.open("rb") as stream, ThreadPoolExecutor() as pool:
        parts = pool.map(of_part, range(0, database.stat().st_size, _PART_BYTES))
        return f"{zlib.crc32(b''.join(parts)):08x}"
