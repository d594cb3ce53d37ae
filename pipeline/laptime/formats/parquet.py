"""A file's rows as Parquet, marked with the version of the reader that made them."""

import io
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from laptime.core import masking
from laptime.core.schemas import PROVENANCE, Table
from laptime.formats.format import Format
from laptime.formats.parsing.parts import FrameParts

_READER, _ABOUT, _CHECKSUM = "laptime.reader", "laptime.about", "laptime.crc32"
# Raise it when every format's files give other tables than before. All are then read again.
_LAYOUT, _LAYOUT_VERSION = "laptime.layout", "3"
# The checksum is that of the rest of the file, so it is filled in last.
_UNSET = b"crc32:--------"
# These seldom repeat within a file, and compress better without a dictionary.
_ENCODINGS = {"case_number": "DELTA_BINARY_PACKED", "test_name": "PLAIN", "node_id": "PLAIN"}
# A smaller file is quicker to write, and no larger, without dictionaries.
_ROWS_FOR_DICTIONARY = 1000


@dataclass(frozen=True)
class About:
    """What the present reader made of the file. The load's record may be an older reader's."""

    tables: Sequence[str]
    warnings: Sequence[str]
    measured_at: datetime


def encode(
    table: Table, rows: FrameParts, provenance: Mapping[str, object], format: Format, about: About
) -> bytes:
    names = _column_names(table)

    def as_arrow(part: pl.DataFrame) -> pa.Table:
        repeated = [pa.repeat(provenance[field.name], part.height) for field in PROVENANCE]
        return pa.Table.from_arrays([*repeated, *pa.table(part).columns], names)

    groups = map(as_arrow, rows.narrowed(*table.column_types))
    first = next(groups)
    repeating = [name for name in names if name not in _ENCODINGS]
    out = io.BytesIO()
    with pq.ParquetWriter(
        out,
        first.schema,
        compression="zstd",
        compression_level=3,
        use_dictionary=repeating if rows.height >= _ROWS_FOR_DICTIONARY else False,
        column_encoding={name: _ENCODINGS[name] for name in names if name in _ENCODINGS},
        write_statistics=[field.name for field in PROVENANCE],
        store_schema=False,
    ) as writer:
        for group in chain([first], groups):
            writer.write_table(group)
        notes = {_READER: _reader(format), _ABOUT: json.dumps(vars(about), default=str)}
        writer.add_key_value_metadata({**notes, _LAYOUT: _layout(), _CHECKSUM: _UNSET.decode()})
    head, _, tail = out.getvalue().rpartition(_UNSET)
    return head + _checksum(head, tail) + tail


def about(file: pq.ParquetFile) -> About:
    stored = json.loads(file.metadata.metadata[_ABOUT.encode()])
    return About(**{**stored, "measured_at": datetime.fromisoformat(stored["measured_at"])})


def open_if_current(path: Path, table: Table, format: Format | None) -> pq.ParquetFile | None:
    """None if the file is missing or damaged, or if another version of the reader made it.

    With no format, as when its package has been uninstalled, any version's rows will do.
    """
    try:
        content = path.read_bytes()
        file = pq.ParquetFile(pa.BufferReader(content))
        notes = file.metadata.metadata or {}
        stated = notes[_CHECKSUM.encode()]
        head, _, tail = content.rpartition(stated)
        is_current = (
            stated == _checksum(head, tail)
            and (not format or notes[_READER.encode()] == _reader(format).encode())
            and notes[_LAYOUT.encode()] == _layout().encode()
            and file.schema_arrow.names == _column_names(table)
        )
    except (OSError, KeyError, ValueError, pa.ArrowException):
        return None
    return file if is_current else None


def _checksum(head: bytes, tail: bytes) -> bytes:
    return b"crc32:%08x" % zlib.crc32(tail, zlib.crc32(head))


def _layout() -> str:
    return f"{_LAYOUT_VERSION} {masking.rules_id()}"


def _reader(format: Format) -> str:
    return f"{format.name} {format.version}"


def _column_names(table: Table) -> list[str]:
    return [field.name for field in (*PROVENANCE, *table.fields)]
