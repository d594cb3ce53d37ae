"""Makes a `Format` of another package's reader, whose faults must harm only its own files."""

from datetime import datetime
from numbers import Real
from typing import Any

from laptime.core.clock import as_utc
from laptime.core.errors import BadInput
from laptime.core.schemas import KERNEL_TIMINGS, MEASUREMENTS, TEST_CASES, Table
from laptime.core.text import shown
from laptime.extending import Reader
from laptime.formats.format import Contents, Format
from laptime.formats.parsing.document import Document

TABLES = {table.name: table for table in (KERNEL_TIMINGS, MEASUREMENTS, TEST_CASES)}

_RUN = ("run_id", "run_at", "commit", "branch", "committed_at")
_SERIES = ("kernel", "suite", "device", "dtype", "shape", "method", *_RUN)
_COLUMNS = {
    KERNEL_TIMINGS: (*_SERIES, "mean_us", "min_us", "max_us", "calls"),
    MEASUREMENTS: (*_SERIES, "metric", "value", "unit", "better"),
    TEST_CASES: (
        "test_file",
        "test_class",
        "test_name",
        "outcome",
        "duration_s",
        "message",
        "run_at",
    ),
}
_DEFAULTS = {"unit": "", "test_class": "", "retries": 0, "is_superseded": False}


def as_format(name: str, package: str, reader: Reader) -> Format:
    table, who = TABLES[reader.table], f"the {name} reader of {package}"

    def recognises(document: Document) -> bool:
        head = document.head
        try:
            return bool(reader.recognises(head))
        except (Exception, SystemExit) as error:
            raise BadInput(f"{who} failed to look at it ({error!r})") from error

    def read(document: Document) -> Contents:
        text = document.text
        try:
            rows = [dict(row) for row in reader.read(text)]
        except ValueError as error:
            raise BadInput(str(error) or f"{who} refused it") from error
        except (Exception, SystemExit) as error:
            raise BadInput(f"{who} failed ({error!r})") from error
        return _contents(table, rows, who)

    return Format(name, table, recognises, read, reader.version)


def _contents(table: Table, rows: list[dict[str, Any]], who: str) -> Contents:
    for number, row in enumerate(rows, start=1):
        for column, value in row.items():
            if column not in _COLUMNS[table]:
                known = ", ".join(_COLUMNS[table])
                raise BadInput(f"{who} gave the column {shown(column)}. Choose from {known}.")
            # Polars would make a number of "1", and a day in 1970 of a number.
            wanted = table.column_types[column].to_python()
            if not isinstance(value, (Real if wanted is float else wanted) | None):
                cause = f"{who} gave {shown(value)} for {column}, which takes {wanted.__name__}"
                raise BadInput(cause, f"row {number}")
            if isinstance(value, datetime):
                row[column] = as_utc(value)
    frame = table.frame([{**_DEFAULTS, "case_number": n, **row} for n, row in enumerate(rows, 1)])
    started_at = frame["run_at"].drop_nulls().sort() if table is TEST_CASES else ()
    return Contents({table: frame}, next(iter(started_at), None))
