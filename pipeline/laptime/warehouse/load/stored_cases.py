"""Test cases are too many to hold twice, so their raw tables are views of their Parquet files."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from laptime.archive.loads import Rows
from laptime.core.home import Home
from laptime.core.schemas import TEST_CASES
from laptime.warehouse.load import raw

_REPORTS = """
    select load_id, load_id in (select load_id from raw.changes where table_name = 'test_cases')
    from raw.loads
    where table_name = 'test_cases' and {}
    order by project, measured_on, arrived_at
"""
_IN_PARTITION = """
    (project, job, config) in (select project, job, config from raw.partitions where partition = {})
"""


def reports(work: DuckDBPyConnection, partition: int | None = None) -> tuple[list[str], list[str]]:
    """The ids of all reports, and of those that have changed since the last publish."""
    condition = _IN_PARTITION.format(partition) if partition else "true"
    found = work.execute(_REPORTS.format(condition)).fetchall()
    return [id for id, _ in found], [id for id, is_changed in found if is_changed]


def views(work: DuckDBPyConnection, home: Home, partition: int | None = None) -> dict[str, str]:
    """The query for each view, by its name."""
    every, changed = reports(work, partition)
    return {"test_cases": _rows(home, every), "changed_test_cases": _rows(home, changed)}


def _rows(home: Home, ids: Sequence[str]) -> str:
    if not ids:
        nulls = (f'null::{f.type.sql} as "{f.name}"' for f in raw.columns_of(TEST_CASES))
        return f"select {', '.join(nulls)} where false"
    rows = Rows(home)
    return raw.from_parquet([rows.path(TEST_CASES.name, load_id) for load_id in ids])
