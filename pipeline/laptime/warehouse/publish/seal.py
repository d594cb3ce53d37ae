"""Tells whether a file is still as laptime left it.

DuckDB notices a damaged block only when a query reads it, and a daily run reads few of them. So a
file gets a checksum. A large database would take too long for that on every run. It is trusted
while its size and time stay the same, and otherwise DuckDB checks all of its blocks.
"""

import zlib
from pathlib import Path

import duckdb

from laptime.core.files import write_atomically
from laptime.warehouse.load import raw

LARGE_BYTES = 200_000_000
# DuckDB writes its header anew with each change.
_START_BYTES = 1 << 20
_TABLES = "select schema_name, table_name from duckdb_tables() where database_name = 'sealed'"


def seal(path: Path) -> None:
    write_atomically(seal_path(path), f"{_checksum(path)} {_stamp(path)}")


def is_sealed(path: Path) -> bool:
    return seal_path(path).exists()


def is_intact(path: Path, trust_stamp: bool = False) -> bool:
    """With `trust_stamp`, not even a small file is read if it is untouched."""
    try:
        checksum, _, stamp = seal_path(path).read_text(errors="replace").partition(" ")
        if stamp == _stamp(path) and (trust_stamp or is_large(path)):
            return True
        if checksum != _checksum(path) or (is_large(path) and not _can_be_read(path)):
            return False
        if stamp != _stamp(path):
            # It has been copied, and need not be read again.
            seal(path)
        return True
    except FileNotFoundError:
        return False


def is_large(path: Path) -> bool:
    return path.suffix == ".duckdb" and path.stat().st_size > LARGE_BYTES


def seal_path(path: Path) -> Path:
    return path.with_suffix(".crc32")


def crc32(path: Path, only_start: bool = False) -> str:
    value = 0
    with path.open("rb") as stream:
        while part := stream.read(_START_BYTES):
            value = zlib.crc32(part, value)
            if only_start:
                break
    return f"{value:08x}"


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size}:{status.st_mtime_ns}"


def _checksum(path: Path) -> str:
    return f"{path.stat().st_size}:{crc32(path, only_start=is_large(path))}"


def _can_be_read(path: Path) -> bool:
    try:
        with duckdb.connect(config={"memory_limit": "500MB"}) as database:
            database.execute(f"attach {raw.literal(str(path))} as sealed (read_only)")
            for names in database.execute(_TABLES).fetchall():
                table = ".".join(map(raw.quoted, names))
                database.execute(f"select bit_xor(hash(columns(*))) from sealed.{table}").fetchall()
    except duckdb.Error:
        return False
    return True
