"""Makes a file's likeness, by which `twins.py` knows its run in another format."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

import polars as pl

from laptime.core.schemas import FAULTS, TEST_CASES, Table
from laptime.formats.format import Format
from laptime.formats.parsing.parts import FrameParts
from laptime.formats.tests.report.outcomes import FAILURES
from laptime.formats.twins import FEW_NAMES, Likeness

_LETTERS = 4


def likeness_of(
    format: Format,
    tables: Mapping[Table, FrameParts],
    started_at: datetime | None,
    has_labels: bool,
) -> Likeness | None:
    rows = tables.get(format.table)
    if format.twin_rank is None or not rows or not rows.height:
        return None
    total, count, groups = 0, 0, set()
    is_report = format.table is TEST_CASES
    names = (
        ("test_name", "test_file", "outcome", "is_superseded") if is_report else ("kernel", "calls")
    )
    for part in rows.narrowed(*names):
        if is_report:
            part = part.filter(~part["is_superseded"]) if part["is_superseded"].any() else part
            marks = [
                part["test_name"].str.tail(_LETTERS),
                part["outcome"].is_in(FAILURES),
            ]
            groups |= set(part["test_file"].head(FEW_NAMES))
        hashes = pl.DataFrame(marks if is_report else part).hash_rows()
        total, count = (total + int(hashes.sum())) % 2**64, count + part.height
    last_parts = {re.split(r"[/\\]", file)[-1] for file in groups} if count < FEW_NAMES else ()
    return Likeness(
        f"{count} {total:x}",
        sorted(last_parts),
        started_at.replace(tzinfo=UTC).timestamp() if started_at else None,
        format.name,
        # A failure outside any test, or a branch, must not be lost with the file that has it.
        [FAULTS not in tables, not has_labels, format.twin_rank],
    )
