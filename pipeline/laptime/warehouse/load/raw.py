"""The `raw` schema of the work database: its DDL, its rows, and its record of what is stale."""

import glob
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from laptime.core.masking import masked_value
from laptime.core.schemas import PROVENANCE, TABLES, TEST_CASES, Table
from laptime.core.schemas.bookkeeping import BOOKKEEPING, CHANGES
from laptime.core.schemas.model import Field
from laptime.core.text import with_valid_text
from laptime.warehouse.build import lineage

Row = Mapping[str, object]


def columns_of(table: Table) -> tuple[Field, ...]:
    return (*PROVENANCE, *table.fields) if table.name in TABLES else table.fields


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def column_ddl(table: Table) -> str:
    return ", ".join(f'"{field.name}" {field.type.sql}' for field in columns_of(table))


def comment(
    database: DuckDBPyConnection, kind: str, name: str, text: str, columns: Mapping[str, str]
) -> None:
    """`kind` is `table` or `view`."""
    statements = [f"comment on {kind} {name} is {literal(text)}"]
    statements += [
        f"comment on column {name}.{quoted(c)} is {literal(t)}" for c, t in columns.items()
    ]
    database.execute("; ".join(statements))


def create_schema(database: DuckDBPyConnection, fingerprint: str) -> None:
    database.execute("begin; create schema raw")
    for table in (*TABLES.values(), *BOOKKEEPING, CHANGES):
        if table is not TEST_CASES:
            database.execute(f"create table raw.{table.name} ({column_ddl(table)})")
    database.execute(f"""
        create table raw.build as
        select
            {literal(fingerprint)} as fingerprint,
            null::varchar as generation,
            null::varchar as project_version;
        create table raw.team_nodes (id varchar, checksum varchar, failure varchar);
        create table raw.stale (name varchar);
        create table raw.built (name varchar);
        create table raw.partitions (project varchar, job varchar, config varchar, partition int);
        create table raw.partition_builds (
            partition int, stage varchar, folder varchar, share varchar, changes varchar,
            primary key (partition, stage)
        );
    """)
    mark_stale(database, [lineage.EVERYTHING])
    database.execute("commit")


def from_parquet(paths: Iterable[Path]) -> str:
    files = ", ".join(literal(glob.escape(str(path))) for path in paths)
    return f"from read_parquet([{files}], hive_partitioning = false)"


def insert(database: DuckDBPyConnection, schema: str, table: Table, rows: Iterable[Row]) -> None:
    """As one JSON value, which DuckDB takes far faster than it takes Python's objects."""
    types = {field.name: field.type.sql for field in table.fields}
    text = json.dumps([_as_stored(table, row) for row in rows], default=str)
    database.execute(
        f"insert into {schema}.{table.name} "
        f"select unnest(from_json_strict({literal(text)}, '{json.dumps([types])}'), max_depth := 2)"
    )


def differs(database: DuckDBPyConnection, table: Table, rows: Iterable[Row]) -> bool:
    stored = database.execute(f"from raw.{table.name}").fetchall()
    return set(stored) != {tuple(_as_stored(table, row).values()) for row in rows}


def _as_stored(table: Table, row: Row) -> dict[str, object]:
    """The archive's records may have secrets in them, and text that is not UTF-8."""
    values = ((field, with_valid_text(row.get(field.name))) for field in table.fields)
    return {f.name: masked_value(value) if f.type.is_masked else value for f, value in values}


def replace(database: DuckDBPyConnection, table: Table, rows: Sequence[Row]) -> None:
    database.execute(f"begin; delete from raw.{table.name}")
    insert(database, "raw", table, rows)
    note_change(database, table)
    database.execute("commit")


def note_change(database: DuckDBPyConnection, table: Table) -> None:
    database.execute(f"insert into raw.changes (table_name) values ('{table.name}')")
    mark_stale(database, [lineage.source(table.name)])


def note_edits(database: DuckDBPyConnection, node_ids: Collection[str]) -> None:
    """These stay on record until they are published, since a kill can undo their build."""
    database.execute(f"insert into raw.changes (table_name) select unnest({text_list(node_ids)})")
    mark_stale(database, node_ids)


def mark_stale(database: DuckDBPyConnection, names: Iterable[str]) -> None:
    """All that depends on these sources and nodes is stale with them."""
    database.execute(f"insert into raw.stale select unnest({text_list(names)})")


def text_list(texts: Iterable[str]) -> str:
    """As an SQL value."""
    return f"from_json({literal(json.dumps(sorted(texts)))}, '[\"varchar\"]')"


def column(database: DuckDBPyConnection, sql: str) -> set[str]:
    return {value for (value,) in database.execute(sql).fetchall()}


def row_count(database: DuckDBPyConnection, name: str) -> int:
    return int(database.execute(f"select count(*) from {name}").fetchall()[0][0])
