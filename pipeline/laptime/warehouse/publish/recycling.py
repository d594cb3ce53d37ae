"""Makes the draft from the generation before the current one, which is about to be deleted anyway.

It needs only the rows in which the two differ, so a large warehouse is not copied on every run.
A generation lists those in `internal.differences`: whole tables, or the `slices` that a model has
replaced. Whenever something is in doubt, the caller copies the file instead.
"""

import fcntl
import shutil
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from laptime.core.home import Home
from laptime.warehouse.build.lineage import Lineage
from laptime.warehouse.load import raw
from laptime.warehouse.publish import generations, seal

_CATALOG = """
    select schema_name, table_name, sql, comment from duckdb_tables() where database_name = $name
    union all
    select schema_name, view_name, sql, comment from duckdb_views()
    where database_name = $name and not internal
    union all
    select schema_name, table_name, column_name, comment from duckdb_columns()
    where database_name = $name and not internal
    order by all
"""
_TABLES = """
    select schema_name || '.' || table_name, schema_name, table_name from duckdb_tables()
    where database_name = ?
"""
_NOTED = """
    select table_name, any_value(slices), bool_or(slices is null) from newer.internal.differences
    group by all
"""

DIFFERENCES = """
    create table internal.differences (
        generation text, table_name text, slices text[], first_value text, slice_hash ubigint
    )
"""


def note_differences(
    both: DuckDBPyConnection, before: str | None, lineage: Lineage, built: set[str]
) -> None:
    """Adds the tables that may differ from the generation `before`, and have noted no slices."""
    log = "draft.internal.differences"
    both.execute(f"delete from {log} where generation is distinct from ?", [before])
    unbuilt = (lineage.nodes[id] for id in lineage.nodes.keys() - built - lineage.teams)
    known = {"{schema}.{alias}".format_map(node) for node in unbuilt}
    known |= raw.column(both, f"select table_name from {log}")
    names = {name for name, *_ in both.execute(_TABLES, ["draft"]).fetchall()} - known
    rows = f"select ? as generation, unnest({raw.text_list(names)}) as table_name"
    both.execute(f"insert into {log} by name {rows}", [before])


def recycle(home: Home, work: DuckDBPyConnection, current: str, draft: Path) -> bool:
    """Whether `draft` now holds what the generation `current` does."""
    newer = generations.path_of(home, current)
    if not seal.is_large(newer):
        return False
    try:
        _attach(work, newer, "newer", "(read_only)")
        [before] = raw.column(work, "select generation from newer.internal.differences")
        if not (before and _take(generations.path_of(home, before), draft)):
            return False
        _attach(work, draft, "spare")
        return _catalog(work, "spare") == _catalog(work, "newer") and _catch_up(work)
    except duckdb.Error:
        return False
    finally:
        work.execute("detach database if exists spare; detach database if exists newer")


def _catch_up(work: DuckDBPyConnection) -> bool:
    found = work.execute(_TABLES, ["newer"]).fetchall()
    tables = {name: ".".join(map(raw.quoted, parts)) for name, *parts in found}
    for name, slices, is_whole in work.execute(_NOTED).fetchall():
        is_due = "true" if is_whole else _is_in_noted_slices(work, name, slices)
        work.execute(f"delete from spare.{tables[name]} where {is_due}")
        work.execute(f"insert into spare.{tables[name]} from newer.{tables[name]} where {is_due}")
    work.execute("checkpoint spare")
    return all(
        raw.row_count(work, f"spare.{table}") == raw.row_count(work, f"newer.{table}")
        for table in tables.values()
    )


def _is_in_noted_slices(work: DuckDBPyConnection, table: str, slices: list[str]) -> str:
    """The first column alone lets DuckDB skip most rows unread."""
    noted = f"from newer.internal.differences where table_name = '{table}'"
    [first_type] = work.sql(f"select {slices[0]} from newer.{table}").types
    return (
        f"{slices[0]} in (select first_value::{first_type} {noted}) "
        f"and hash({', '.join(slices)}) in (select slice_hash {noted})"
    )


def _take(earlier: Path, draft: Path) -> bool:
    """Only a file that nobody has open: a reader, or a copy in progress, must not see it change."""
    if not (hasattr(fcntl, "F_SETLEASE") and seal.is_intact(earlier)):
        return False
    earlier.rename(draft)
    shutil.rmtree(earlier.parent)
    try:
        with draft.open("rb") as stream:
            # The kernel grants this only if no other process has the file open, in any way.
            fcntl.fcntl(stream, fcntl.F_SETLEASE, fcntl.F_WRLCK)
    except OSError:
        return False
    if draft.stat().st_nlink > 1:
        return False
    draft.chmod(0o644)
    return True


def _attach(database: DuckDBPyConnection, path: Path, name: str, options: str = "") -> None:
    database.execute(f"attach {raw.literal(str(path))} as {name} {options}")


def _catalog(database: DuckDBPyConnection, name: str) -> list[tuple[object, ...]]:
    return database.execute(_CATALOG, {"name": name}).fetchall()
