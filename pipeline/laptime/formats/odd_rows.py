"""Takes out the rows and values that a table's rules forbid, and says where each stood."""

from functools import cache
from typing import Any

import polars as pl

from laptime.core.schemas import LINE, Table
from laptime.core.text import shown
from laptime.formats.parsing.notes import Notes
from laptime.formats.parsing.parts import FrameParts

# Labels fill these in.
_FILLED_LATER = ("job", "config", "suite", "device", "dtype", "shape", "method", "run_id", "run_at")
_PLACED_BY = ("job", "config", "test_file", "test_key", "op", "kernel", "shape", "run_id", "metric")


def without_faults(table: Table, frame: pl.DataFrame, notes: Notes) -> pl.DataFrame:
    """A faulty value that the row is good without is made null. Any other takes its row along."""
    faults = {name: fault for name, fault in _faults(table).items() if name in frame.columns}
    if not frame.select(pl.any_horizontal(faults.values()).any()).item():
        return frame
    for field in table.fields:
        if field.name not in faults:
            continue
        kept = "That value is left out." if field.optional else None
        requirement = field.type.rule and field.type.rule.requirement
        for row in frame.filter(faults[field.name]).iter_rows(named=True):
            value = row[field.name]
            cause = "is missing" if value is None else f"is {shown(value)}, but {requirement}"
            notes.odd(place_of(row), f"{field.name} {cause}", row.get(LINE), kept)
        if field.optional:
            frame = frame.with_columns(pl.when(~faults[field.name]).then(field.name))
        else:
            frame = frame.filter(~faults[field.name])
    return frame


def without_repeats(table: Table, rows: FrameParts, notes: Notes) -> FrameParts:
    """Of the rows with one key, the first is kept."""
    keys = key_hashes(rows, table.key)
    if not has_repeats(keys):
        return rows
    is_first = keys.is_first_distinct()
    kept = FrameParts()
    for offset, part in rows.with_offsets():
        is_kept = is_first.slice(offset, part.height)
        for row in part.filter(~is_kept).iter_rows(named=True):
            notes.odd(place_of(row), "duplicate key: an earlier row names it too", row.get(LINE))
        kept.add(part.filter(is_kept))
    return kept


def key_hashes(rows: FrameParts, names: tuple[str, ...]) -> pl.Series:
    return pl.concat([part.hash_rows() for part in rows.narrowed(*names)])


def has_repeats(hashes: pl.Series) -> bool:
    """Sorting takes a fraction of the memory that a hash table would."""
    ordered = hashes.sort()
    return bool((ordered.head(-1) == ordered.tail(-1)).any())


def place_of(row: dict[str, Any]) -> str:
    key = ", ".join(f"{name} {shown(row[name], 160)}" for name in _PLACED_BY if row.get(name))
    if row.get(LINE):
        return f"line {row[LINE]} ({key})" if key else f"line {row[LINE]}"
    return key or "a row with no name"


@cache
def _faults(table: Table) -> dict[str, pl.Expr]:
    faults = {}
    for field in table.fields:
        column = pl.col(field.name)
        is_needed = not field.optional and field.name not in _FILLED_LATER
        if rule := field.type.rule:
            faults[field.name] = (~rule.holds(column)).fill_null(is_needed)
        elif is_needed:
            faults[field.name] = column.is_null()
    return faults
