"""Builds one stage of one partition. It runs in the writer's process, or on a cluster's worker.

Each attempt has a folder of its own, and writes nowhere else. It takes the partition's database by
renaming it, so only one attempt can. Any other starts from nothing, and ends with the same rows.
That is why a task may be killed, run twice or run late.
"""

import secrets
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from laptime.core.errors import LaptimeError
from laptime.core.files import sync_to_disk
from laptime.warehouse.build import dbt, project
from laptime.warehouse.build.dbt import NodeResult
from laptime.warehouse.databases import DRAFT_SCHEMAS
from laptime.warehouse.load import raw
from laptime.warehouse.publish import seal

_DATABASE = "work.duckdb"


@dataclass(frozen=True)
class Task:
    number: int
    shares: Path
    """The folder with the partition's share of the project's tables."""
    earlier_attempts: list[Path]
    cases: dict[str, str]
    """The query for each raw view of its test cases."""
    models: list[str]
    earlier_models: list[str]
    """Those of earlier stages, which a new database lacks."""
    handed_on: dict[str, str]
    """The query for each table that the project's models read."""
    parsed_project: Path
    memory_limit: str


@dataclass(frozen=True)
class Built:
    folder: Path
    failures: dict[str, NodeResult]


def build(task: Task) -> Built:
    """A model's failure is a result. Anything else is raised, since another attempt may succeed."""
    folder = task.shares.with_name(f"{task.number}-{secrets.token_hex(6)}")
    folder.mkdir()
    database = folder / _DATABASE
    is_kept = any(_take(earlier / _DATABASE, database) for earlier in task.earlier_attempts)
    with duckdb.connect(database, config={"memory_limit": task.memory_limit}) as work:
        _receive(work, task)
    models = task.models if is_kept else [*task.earlier_models, *task.models]
    if failures := run_models(folder, models, task):
        return Built(folder, failures)
    with duckdb.connect(database, config={"memory_limit": task.memory_limit}) as work:
        for table, rows in task.handed_on.items():
            write_parquet(work, rows, output_path(folder, table))
    for path in (database, *(output_path(folder, table) for table in task.handed_on)):
        sync_to_disk(path)
        seal.seal(path)
    return Built(folder, {})


def output_path(folder: Path, table: str) -> Path:
    return folder / f"{table}.parquet"


def write_parquet(database: DuckDBPyConnection, sql: str, path: Path) -> None:
    rows = database.sql(sql)
    # Counts come as 128-bit integers, which Parquet lacks and would get as floats.
    columns = (
        f"{name}::bigint as {name}" if str(type) == "HUGEINT" else name
        for name, type in zip(map(raw.quoted, rows.columns), rows.types, strict=True)
    )
    database.execute(
        f"copy (select {', '.join(columns)} from ({sql})) to {raw.literal(str(path))} "
        "(format parquet, compression zstd, compression_level 1)"
    )


def run_models(folder: Path, models: list[str], task: Task) -> dict[str, NodeResult]:
    """Returns those that failed."""
    dbt_project = folder / "dbt" / task.parsed_project.name
    target = dbt_project / "target"
    project.lay_out(dbt_project)
    shutil.copy(task.parsed_project / "target" / project.PARTIAL_PARSE, target)
    # The profile wants one, though a partition has no marts.
    with duckdb.connect(folder / "draft.duckdb") as draft:
        draft.execute(DRAFT_SCHEMAS)
    line = dbt.program(dbt_project, target, task.memory_limit)
    try:
        dbt.invoke([*line, "run", "--select", dbt.selection(models)])
    except LaptimeError:
        results = dbt.read_results(target)
        if failures := {id: result for id, result in results.items() if not result.has_passed}:
            return failures
        raise
    shutil.rmtree(dbt_project.parent)
    return {}


def _take(earlier: Path, database: Path) -> bool:
    with suppress(FileNotFoundError):
        earlier.rename(database)
        seal.seal_path(earlier).rename(seal.seal_path(database))
    if not seal.is_intact(database):
        database.unlink(missing_ok=True)
    return database.exists()


def _receive(work: DuckDBPyConnection, task: Task) -> None:
    work.execute("begin")
    for schema in ("raw", "staging", "intermediate"):
        work.execute(f"create schema if not exists {schema}")
    # Unlike a pattern, this fails if a later run has cleared the folder away.
    for path in task.shares.iterdir():
        work.execute(
            f"create or replace table {path.stem} as select * exclude (partition) "
            f"{raw.from_parquet([path])} where partition = {task.number}"
        )
    for name, rows in task.cases.items():
        work.execute(f"create or replace view raw.{name} as {rows}")
    work.execute("commit")
