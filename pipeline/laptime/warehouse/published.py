"""Reading the published warehouse."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from platform import node
from tempfile import gettempdir
from typing import TYPE_CHECKING, Any, TypeAlias

from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.tabular import Record
from laptime.core.text import shown

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Database: TypeAlias = "DuckDBPyConnection"
"""For annotations. Importing DuckDB waits until a command opens the warehouse."""

WAREHOUSE_VERSION = 4
"""Goes up when the marts gain a column, which a test enforces. They never lose one."""

# The rest of `memory_limit` is for Python, and for what DuckDB does not count.
_DUCKDB_SHARE = 0.4
# With less, DuckDB's sorts and joins run out of memory rather than spill.
_BYTES_A_THREAD = 200_000_000


def connect(home: str | os.PathLike[str] | None = None) -> Database:
    """Open the newest published warehouse, read-only, with `marts` on the search path.

    `home` defaults to `LAPTIME_HOME`, else `./laptime-data`. The connection keeps seeing the
    generation that it opened, and never blocks a run.
    """
    link = Home.find(home).warehouse
    if not link.exists():
        raise LaptimeError(
            f"There is no warehouse in {link.parent} yet. Try `laptime demo`, or "
            "`laptime ingest FILE` and then `laptime run`."
        )
    return open_generation(link)


def open_generation(path: Path) -> Database:
    import duckdb

    try:
        database = duckdb.connect(path.resolve(), read_only=True)
    except duckdb.Error as error:
        raise LaptimeError(
            f"Cannot open {path}: {error}\n`laptime run` publishes a fresh copy."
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


def connect_within_limit(home: Home) -> Database:
    """As `connect_current`, for what a run makes of the warehouse: exports, the site and news."""
    database = connect_current(home.root)
    limit_memory(database, home)
    return database


def limit_memory(database: Database, home: Home) -> None:
    """Gives DuckDB its share of `memory_limit`, and somewhere to spill.

    By `set`, since a process cannot have one file open under two configurations.
    """
    from pydantic import ByteSize, TypeAdapter

    from laptime.core.settings import read_settings

    whole = TypeAdapter(ByteSize).validate_python(read_settings(home).storage.memory_limit)
    limit = max(int(whole * _DUCKDB_SHARE), _BYTES_A_THREAD)
    # What a killed process leaves there goes with the generation.
    folder = home.warehouse.resolve().parent
    process = f"{node()}-{os.getpid()}"
    spill = f"{folder if os.access(folder, os.W_OK) else gettempdir()}/laptime-spill-{process}"
    [(threads, present_spill)] = database.execute(
        "select current_setting('threads'), current_setting('temp_directory')"
    ).fetchall()
    # Another connection may have begun to use it, after which it cannot be set.
    if present_spill != spill:
        database.execute("set temp_directory = ?", [spill])
    database.execute(f"set threads = {min(threads, limit // _BYTES_A_THREAD)}")
    database.execute(f"set memory_limit = '{limit}B'")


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
