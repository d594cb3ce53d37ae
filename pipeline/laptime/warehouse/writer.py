"""The one writer: holds the lock, loads and builds in private databases, and publishes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from laptime.archive.migrations import migrate
from laptime.core import progress
from laptime.core.cluster import Cluster
from laptime.core.errors import LaptimeError
from laptime.core.files import remove_abandoned
from laptime.core.home import Home
from laptime.core.lock import is_locked, locked
from laptime.core.schemas import TABLES, Table
from laptime.core.schemas.bookkeeping import (
    ACKNOWLEDGEMENTS,
    BOOKKEEPING,
    CASE_WINDOWS,
    UNPLACED_COMMITS,
)
from laptime.core.schemas.experiments import EXPERIMENTS
from laptime.core.settings import read_settings
from laptime.core.text import some_of
from laptime.warehouse import freshness
from laptime.warehouse.build import project, team
from laptime.warehouse.build.dbt import NodeResult
from laptime.warehouse.build.dbt_main import dbt_lock
from laptime.warehouse.build.lineage import Lineage
from laptime.warehouse.build.project import DbtProject
from laptime.warehouse.build.stages import Stage, Stages
from laptime.warehouse.databases import Databases, base_generation
from laptime.warehouse.load import bookkeeping, case_windows, experiments, merges, raw
from laptime.warehouse.load.backlog import Backlog
from laptime.warehouse.partitions.builder import Partitions, StageResult
from laptime.warehouse.publish import generations, recycling, remasking, tidying

if TYPE_CHECKING:
    from laptime.warehouse.load.loader import Loaded, Loader


@contextmanager
def writer_lock(home: Home) -> Iterator[int]:
    """Whoever holds it finds the home in the present format."""
    with locked(home.root / ".lock", "another run to finish") as lock:
        migrate(home)
        yield lock


def is_being_written(home: Home) -> bool:
    return is_locked(home.root / ".lock")


@contextmanager
def open_writer(home: Home, from_scratch: bool = False) -> Iterator["Writer"]:
    with writer_lock(home), writing(home, from_scratch) as writer:
        yield writer


@contextmanager
def writing(home: Home, from_scratch: bool = False) -> Iterator["Writer"]:
    """For a caller that holds the lock already."""
    writer = Writer(home)
    with dbt_lock(home):
        writer.databases.open(from_scratch)
    generations.remove_unfinished(home)
    remove_abandoned(home.archive, home.rejected, home.exports, home.report, home.build)
    try:
        yield writer
    finally:
        with dbt_lock(home):
            writer.databases.close()


class Writer:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.settings = read_settings(home)
        self.databases = Databases(home, self.settings.storage)
        self.loads: list[Loaded] = []
        """What this writer has loaded into each table."""
        self.has_team_failed = False
        """Whether one of the team's own models or tests has failed under this writer."""

    def connect(self) -> duckdb.DuckDBPyConnection:
        return self.databases.work()

    @cached_property
    def project(self) -> DbtProject:
        prepared = project.prepare(self.home)
        project.remove_others(self.home, prepared)
        return prepared

    @cached_property
    def lineage(self) -> Lineage:
        return Lineage(self.project.manifest)

    @cached_property
    def stages(self) -> Stages:
        return Stages(self.project.manifest, self.lineage)

    @cached_property
    def partitions(self) -> Partitions:
        return Partitions(self.home, self.settings, self.databases, self.project, self.stages)

    def pending_tables(self) -> set[str]:
        """The tables of measurements that loading would change."""
        with self.connect() as database:
            return self._backlog.table_names(database)

    def load(self, table: Table, reread: Collection[date] = ()) -> "Loaded":
        with self.connect() as database:
            self.loads.append(self._loader.sync(database, table, reread))
        return self.loads[-1]

    def load_bookkeeping(self, tables: Sequence[Table] = BOOKKEEPING) -> set[str]:
        """Returns the names of the tables that changed."""
        with self.connect() as database:
            outdated = bookkeeping.outdated(database, self.home, self.settings)
            changed = [table for table in tables if table in outdated]
            if UNPLACED_COMMITS in changed:
                merges.note_changes(database, outdated[UNPLACED_COMMITS])
            if CASE_WINDOWS in changed:
                case_windows.note_changes(database, outdated[CASE_WINDOWS])
            for table in changed:
                raw.replace(database, table, outdated[table])
            names = {table.name for table in changed}
            return names | (
                experiments.load(database, self.home) if EXPERIMENTS in tables else set()
            )

    def load_all(self) -> set[str]:
        """Returns the names of the tables that changed."""
        changed: set[str] = set()
        # A file that is read again, by a newer reader, may turn out to fill another table too.
        while loaded := {name for name in sorted(self.pending_tables()) if self.load(TABLES[name])}:
            changed |= loaded
        return changed | self.load_bookkeeping()

    def stale(self) -> set[str]:
        """The models and tests that are out of date. Ask before each build."""
        self.partitions.arrange()
        return self._stale()

    def steps(self, ids: set[str]) -> list[Stage | set[str]]:
        """The order in which to build these. A set is for one call of dbt on the work database."""
        if self.partitions.numbers():
            return self.stages.steps(ids, self._stale())
        return [ids] if ids else []

    def _stale(self) -> set[str]:
        with self.connect() as database:
            if team.note_edits(database, self.project, self.lineage) and self.project.unread:
                self.has_team_failed = True
            return self.lineage.downstream(raw.column(database, "select name from raw.stale"))

    def prepare_build(self) -> None:
        """Leaves the databases closed, so that dbt can open them."""
        with self.connect() as database:
            self._loader.view_reports(database)
        self.partitions.view_outputs()
        self._copy_acknowledgements()
        self.databases.release()

    def build_stage(self, stage: Stage, cluster: Cluster | None, is_forced: bool) -> StageResult:
        self.prepare_build()
        return self.partitions.build(stage, self._loader.cases, cluster, is_forced)

    def record_results(self, results: Mapping[str, NodeResult]) -> None:
        """A node that has passed stays stale all the same while one of its parents does.

        One of the team's is not tried again until it is edited, or its parents change.
        """
        passed = {id for id, result in results.items() if result.has_passed}
        teams = results.keys() & self.lineage.teams
        # Unlike ours, their models may give other rows each time, which their children must get.
        stale = self._stale() | self.lineage.downstream(teams & passed)
        stale = (stale | results.keys() & self.lineage.nodes.keys()) - passed - teams
        self.has_team_failed |= bool(teams - passed)
        with self.connect() as database:
            database.execute("begin; delete from raw.stale")
            raw.mark_stale(database, stale)
            database.execute(f"insert into raw.built select unnest({raw.text_list(results)})")
            team.record(database, {id: results[id] for id in teams})
            database.execute("commit")

    def row_count(self, node: Mapping[str, Any]) -> int | None:
        """None for a view that is no mart, whose rows could take long to count."""
        if node["config"]["materialized"] == "view" and node["schema"] != "marts":
            return None
        with self.databases.both() as database:
            return raw.row_count(database, node["relation_name"])

    def team_failures(self) -> list[str]:
        with self.connect() as database:
            return team.failures(database, self.project)

    def needs_publishing(self) -> bool:
        with self.connect() as database:
            return freshness.needs_publishing(self.home, database)

    def has_published(self) -> bool:
        """Whether these databases have ever been built whole."""
        with self.connect() as database:
            return base_generation(database) is not None

    def publish(self) -> Path:
        stale = self._stale()
        if own := stale - self.lineage.teams:
            raise LaptimeError(
                f"Nothing was published, since {some_of(self.lineage.names(own))} must be built "
                "first. `laptime run` does that."
            )
        progress.report("Publishing")
        self._copy_acknowledgements()
        with self.databases.both() as database:
            tidying.tidy(database.execute("use draft"), self.lineage, list(self.project.unread))
        with self.databases.both() as database:
            before = base_generation(database)
            built = raw.column(database, "select name from raw.built")
            recycling.note_differences(database, before, self.lineage, built)
        self.databases.finish_draft()
        team.keep_failures(self.home, self.team_failures())
        generation = generations.add(self.home)
        with self.connect() as database:
            database.execute(f"begin; update raw.build set generation = '{generation}'")
            database.execute(
                "delete from raw.changes; delete from raw.stale; delete from raw.built"
            )
            raw.note_edits(database, stale)
            database.execute("commit")
        if remasking.is_due(self.home):
            generations.show(self.home, generation, keep=1)
            remasking.mask_again(self.home)
        else:
            generations.show(self.home, generation, self.settings.storage.keep_generations)
        return generations.path_of(self.home, generation)

    def publish_acknowledgements(self) -> bool:
        """False if that takes a run: after an upgrade or a failed build, or for a team's model."""
        if self.needs_publishing():
            return False
        self.load_bookkeeping([ACKNOWLEDGEMENTS])
        stale = self._stale()
        if stale & self.lineage.teams:
            return False
        # All of laptime's own models that read them are views, which need no build.
        self.record_results(dict.fromkeys(stale, NodeResult("success", "")))
        self.publish()
        return True

    def _copy_acknowledgements(self) -> None:
        """The marts of findings are views of them, so they go into the published file."""
        with self.databases.both() as database:
            database.execute(
                "create or replace table draft.triage.acknowledgements as from raw.acknowledgements"
            )

    @cached_property
    def _backlog(self) -> Backlog:
        return Backlog(self.home)

    @cached_property
    def _loader(self) -> "Loader":
        # It brings Polars and Arrow, which a writer with nothing to load can do without.
        from laptime.warehouse.load.loader import Loader

        return Loader(self.home, self._backlog)
