"""Finds out, without Dagster or dbt, whether a run would have anything to build or publish."""

import duckdb
from duckdb import DuckDBPyConnection

from laptime.core.home import Home
from laptime.core.settings import Settings
from laptime.warehouse import databases
from laptime.warehouse.build import project
from laptime.warehouse.load import bookkeeping, experiments, raw
from laptime.warehouse.load.backlog import Backlog
from laptime.warehouse.publish import generations, seal


def is_up_to_date(home: Home, settings: Settings) -> bool:
    """Call this under the writer's lock. Whatever is in doubt counts as work to do."""
    generation = generations.current(home)
    if not generation or not all(
        seal.is_intact(path, trust_stamp=True)
        for path in (home.work_database, generations.path_of(home, generation))
    ):
        return False
    try:
        with duckdb.connect(home.work_database, read_only=True) as work:
            return (
                databases.is_of_this_version(work)
                and databases.base_generation(work) == generation
                and not Backlog(home).table_names(work)
                and not bookkeeping.outdated(work, home, settings)
                and not experiments.pending_tables(work, home)
                and not needs_publishing(home, work)
            )
    except duckdb.Error:
        return False


def needs_publishing(home: Home, work: DuckDBPyConnection) -> bool:
    is_changed = raw.row_count(work, "raw.changes") or raw.row_count(work, "raw.stale")
    version = project.version_of(project.team_files(home))
    is_edited = raw.column(work, "select project_version from raw.build") != {version}
    return bool(is_changed) or is_edited or home.draft_database.exists() or not _is_usable(home)


def _is_usable(home: Home) -> bool:
    """Root can open the published file for writing, which locks readers out and leaves a log."""
    path = home.warehouse.resolve()
    try:
        duckdb.connect(path, read_only=True).close()
    except duckdb.Error:
        return False
    return not path.with_name(f"{path.name}.wal").exists()
