"""The one writer: holds the lock, loads and builds in private databases, and publishes."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from laptime.archive.migrations import migrate
from laptime.archive.refusals import Refusal
from laptime.core import progress
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.lock import locked
from laptime.core.schemas import RUN_VERDICTS, SHARD_PLANS, TABLES, TEST_CASES, Table
from laptime.core.schemas.bookkeeping import BOOKKEEPING, REFUSALS, UNPLACED_COMMITS
from laptime.core.settings import read_settings
from laptime.core.text import counted
from laptime.warehouse import freshness
from laptime.warehouse.build import compiled, dbt, python_marts
from laptime.warehouse.build.dbt_main import dbt_lock
from laptime.warehouse.build.lineage import Lineage
from laptime.warehouse.databases import Databases, base_generation
from laptime.warehouse.load import bookkeeping, changes, experiments, merges, raw
from laptime.warehouse.load.backlog import Backlog, with_followers
from laptime.warehouse.publish import generations, leftovers, remasking

if TYPE_CHECKING:
    from laptime.warehouse.load.loader import Loaded, Loader


@contextmanager
def writer_lock(home: Home) -> Iterator[int]:
    """Whoever holds it finds the home in the present format."""
    with locked(home.root / ".lock", "another run to finish") as lock:
        migrate(home)
        yield lock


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
    leftovers.remove(home)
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
        self.loaded_ids: set[str] = set()
        """The files that this writer has loaded. One file can fill several tables."""

    def connect(self) -> duckdb.DuckDBPyConnection:
        return self.databases.work()

    @cached_property
    def lineage(self) -> Lineage:
        return Lineage(dbt.manifest(self.home))

    def pending_tables(self) -> set[str]:
        """The raw tables that loading would change."""
        with self.connect() as database:
            loads = self._backlog.table_names(database)
            loads |= experiments.pending_tables(database, self.home)
            return loads | {
                t.name for t in bookkeeping.outdated(database, self.home, self.settings)
            }

    def load(self, table: Table, reread: Collection[date] = ()) -> "Loaded":
        with self.connect() as database:
            loaded = self._loader.sync(database, table, reread)
        self.loaded_ids |= loaded.load_ids
        return loaded

    def unseen_refusals(self) -> list[Refusal]:
        """Those that no run has loaded yet."""
        with self.connect() as database:
            return bookkeeping.unseen_refusals(database, self.home)

    def load_bookkeeping(self, tables: Sequence[Table] = BOOKKEEPING) -> set[str]:
        """And any new experiments. Returns the names of the tables that changed."""
        with self.connect() as database:
            outdated = bookkeeping.outdated(database, self.home, self.settings)
            changed = [table for table in tables if table in outdated]
            if UNPLACED_COMMITS in changed:
                merges.note_changes(database, outdated[UNPLACED_COMMITS])
            for table in changed:
                raw.replace(database, table, outdated[table])
            names = {table.name for table in changed}
            return names | experiments.load(database, self.home)

    def load_all(self) -> None:
        pending = with_followers(self.pending_tables())
        for name, table in TABLES.items():
            if name in pending:
                self.load(table)
        self.load_bookkeeping()

    def row_counts(self, schema: str) -> dict[str, int]:
        with self.databases.draft() if schema == "marts" else self.connect() as database:
            tables = f"select table_name from duckdb_tables() where schema_name = '{schema}'"
            counts = {
                n: raw.row_count(database, f"{schema}.{n}") for n in raw.column(database, tables)
            }
            if schema == "raw":
                cases = (
                    f"select sum(row_count) from raw.loads where table_name = '{TEST_CASES.name}'"
                )
                counts[TEST_CASES.name] = database.execute(cases).fetchall()[0][0] or 0
        return counts

    def stale_models(self) -> set[str]:
        with self.connect() as database:
            marked = raw.column(database, "select distinct name from raw.stale")
        return self.lineage.reached_from(marked) if marked else set()

    def prepare_build(self) -> None:
        self.databases.make_draft()
        with self.connect() as database:
            if changes.changed_reports(database):
                self._loader.view_changed_reports(database)
            else:
                raw.view_files(database, TEST_CASES, [])

    def record_results(self, passed: Mapping[str, bool]) -> None:
        """`passed` tells of each model and test that dbt has run, by name."""
        good, bad = set(), set()
        for model, tests in self.lineage.tests.items():
            results = {passed.get(name) for name in (model, *(test["name"] for test in tests))}
            if results == {True}:
                good.add(model)
            elif False in results:
                bad.add(model)
        self._record_build(good, bad)

    def build_in_process(self, names: Collection[str]) -> None:
        """Build these models, dbt's from their compiled code, and test them."""
        self.prepare_build()
        of_dbt = self.lineage.models.keys() & set(names)
        with self.databases.both() as database:
            compiled.run_models(database, self.lineage, dbt.target_dir(self.home), of_dbt)
        self._record_build(of_dbt)
        if SHARD_PLANS.name in names:
            self.plan_shards()
        if RUN_VERDICTS.name in names:
            self.judge_runs()

    def plan_shards(self) -> int:
        """Fill the mart `shard_plans`, and return its rows."""
        with self.databases.draft() as database:
            row_count = python_marts.write_shard_plans(database, self.settings.plans)
        self._record_build([SHARD_PLANS.name])
        return row_count

    def judge_runs(self, only_changed: bool = True) -> int:
        """Fill the mart `run_verdicts`, and return its rows."""
        with self.connect() as database:
            changed = changes.first_days(database) if only_changed else None
        with self.databases.draft() as database:
            row_count = python_marts.write_run_verdicts(database, self.home, self.settings, changed)
        self._record_build([RUN_VERDICTS.name])
        return row_count

    def needs_publishing(self) -> bool:
        with self.connect() as database:
            return freshness.needs_publishing(self.home, database)

    def has_published(self) -> bool:
        """Whether these databases have ever been built whole."""
        with self.connect() as database:
            return base_generation(database) is not None

    def publish(self) -> Path:
        if stale := self.stale_models():
            raise LaptimeError(
                f"Nothing was published: {counted(len(stale), 'model')} must be built first, "
                f"beginning with {self.lineage.in_order(stale)[0]}. `laptime run` builds them."
            )
        is_first = not self.has_published()
        if is_first and (pending := self.pending_tables() - {REFUSALS.name}):
            raise LaptimeError(
                f"Nothing was published: raw/{min(pending)} has not been loaded. `laptime run` "
                "loads it."
            )
        progress.report("Publishing")
        if is_first:
            with self.databases.draft() as database:
                python_marts.add_short_names(database)
        self.databases.finish_draft()
        generation = generations.add(self.home)
        with self.connect() as database:
            database.execute(f"begin; update raw.build set generation = '{generation}'")
            raw.view_files(database, TEST_CASES, [])
            database.execute("delete from raw.changes; delete from raw.stale; commit")
        if remasking.is_due(self.home):
            generations.show(self.home, generation, keep=1)
            remasking.mask_again(self.home)
        else:
            generations.show(self.home, generation, self.settings.storage.keep_generations)
        return generations.path_of(self.home, generation)

    def _record_build(self, passed: Iterable[str], failed: Iterable[str] = ()) -> None:
        """A model that has passed stays stale all the same while one of its parents does."""
        stale = (self.stale_models() - set(passed)) | set(failed)
        with self.connect() as database:
            database.execute("begin; delete from raw.stale")
            raw.mark_stale(database, stale)
            database.execute("commit")

    @cached_property
    def _backlog(self) -> Backlog:
        return Backlog(self.home)

    @cached_property
    def _loader(self) -> "Loader":
        # It brings Polars and Arrow, which a writer with nothing to load can do without.
        from laptime.warehouse.load.loader import Loader

        return Loader(self.home, self._backlog)
