"""What the raw tables hold, for showing beside their assets."""

from collections.abc import Collection
from datetime import date

from duckdb import DuckDBPyConnection

from laptime.core.schemas import TABLES, Table
from laptime.warehouse.load import raw

_BY_DAY = """
    select arrived_at::date, count(*), sum(row_count) from raw.loads where table_name = ? group by 1
"""
_NEWEST_WARNINGS = """
    select file_name || ': ' || unnest(warnings) from (
        from raw.loads where table_name = ? qualify arrived_at::date = max(arrived_at::date) over ()
    )
    order by arrived_at desc
"""


def rows(database: DuckDBPyConnection, name: str) -> int:
    if name not in TABLES:
        return raw.row_count(database, f"raw.{name}")
    return sum(row[2] for row in database.execute(_BY_DAY, [name]).fetchall())


def by_day(
    database: DuckDBPyConnection, table: Table, days: Collection[date]
) -> dict[date, dict[str, int]]:
    """The files that arrived on each of these days, and their rows."""
    found = {day: counts for day, *counts in database.execute(_BY_DAY, [table.name]).fetchall()}
    names = ("files", "dagster/partition_row_count")
    return {day: dict(zip(names, found.get(day, (0, 0)), strict=True)) for day in sorted(days)}


def newest_warnings(database: DuckDBPyConnection, name: str) -> list[str]:
    """Those of the files that arrived on the table's last day."""
    return [text for (text,) in database.execute(_NEWEST_WARNINGS, [name]).fetchall()]
