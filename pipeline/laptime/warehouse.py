"""Reading the published warehouse."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from laptime.errors import LaptimeError
from laptime.home import Home

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Record = dict[str, Any]


def connect(home: str | os.PathLike[str] | None = None) -> "DuckDBPyConnection":
    """Open the newest published warehouse, read-only, with `marts` on the search path.

    `home` defaults to `LAPTIME_HOME`, else `./laptime-data`. The connection keeps seeing the
    generation that it opened, and never blocks a run.
    """
    import duckdb

    link = Home.find(home).warehouse
    if not link.exists():
        raise LaptimeError(
            f"There is no warehouse in {link.parent} yet. Try `laptime demo`, or "
            "`laptime ingest FILE` and then `laptime run`."
        )
    try:
        database = duckdb.connect(link.resolve(), read_only=True)
    except duckdb.Error as error:
        raise LaptimeError(
            f"Cannot open {link}: {error}\n`laptime run` publishes a fresh copy."
        ) from error
    database.execute("set search_path = 'marts'")
    return database


def records(
    database: "DuckDBPyConnection", sql: str, parameters: Sequence[object] | Record = ()
) -> list[Record]:
    result = database.execute(sql, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]
