"""Reading the published warehouse."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeAlias

from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.tabular import Record
from laptime.core.text import shown

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Database: TypeAlias = "DuckDBPyConnection"
"""For annotations. Importing DuckDB waits until a command opens the warehouse."""

WAREHOUSE_VERSION = 2
"""Goes up when the marts gain a column, which a test enforces. They never lose one."""


def connect(home: str | os.PathLike[str] | None = None) -> Database:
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


def connect_current(home: str | os.PathLike[str] | None = None) -> Database:
    """As `connect`, for laptime's own queries, which may need any column of any mart."""
    database = connect(home)
    if not is_current(database):
        database.close()
        raise LaptimeError("An earlier laptime published this warehouse. First `laptime run`.")
    return database


def is_current(database: Database) -> bool:
    import duckdb

    try:
        [(version,)] = database.execute("select main.laptime_version()").fetchall()
    except duckdb.CatalogException:
        return False
    return int(version) >= WAREHOUSE_VERSION


def records(
    database: Database, sql: str, parameters: Sequence[object] | Record = ()
) -> list[Record]:
    names, rows = stream(database.execute(sql, parameters))
    return [dict(zip(names, row, strict=True)) for row in rows]


def stream(result: Database) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
    """The names and rows of an executed query, without holding all rows at once."""
    batches = iter(lambda: result.fetchmany(10_000), [])
    return [column[0] for column in result.description], chain.from_iterable(batches)


def projects(database: Database) -> list[str]:
    rows = database.execute("select distinct project from marts.loads order by all").fetchall()
    return [project for (project,) in rows]


def check_project(database: Database, project: str | None) -> None:
    """A misspelt project must not look like a project with nothing to report."""
    if project and project not in (known := projects(database)):
        raise LaptimeError(f"There is no project {shown(project)}. Projects: {', '.join(known)}.")
