"""The writer's side of partitions: which of them to build, and what the project sees of them."""

import secrets
import shutil
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from laptime.core import progress
from laptime.core.cluster import Cluster
from laptime.core.hashing import short_hash
from laptime.core.home import Home
from laptime.core.settings import Settings
from laptime.warehouse.build.dbt import NodeResult
from laptime.warehouse.build.project import DbtProject
from laptime.warehouse.build.stages import Stage, Stages
from laptime.warehouse.databases import Databases
from laptime.warehouse.load import raw
from laptime.warehouse.partitions import layout, shares, task
from laptime.warehouse.partitions.task import Built, Task
from laptime.warehouse.publish import seal

if TYPE_CHECKING:
    from laptime.warehouse.load.stored_cases import StoredCases


@dataclass(frozen=True)
class StageResult:
    built: int
    """How many partitions were built. The others had nothing new."""
    failures: dict[str, NodeResult]


class Partitions:
    def __init__(
        self,
        home: Home,
        settings: Settings,
        databases: Databases,
        project: DbtProject,
        stages: Stages,
    ) -> None:
        self._home = home
        self._settings = settings
        self._databases = databases
        self._project = project
        self._stages = stages

    def numbers(self) -> set[int]:
        """There are none while the work database builds everything itself."""
        with self._databases.work() as work:
            return set(layout.stored(work).values())

    def arrange(self) -> None:
        """Gives each job its partition, and makes stale what has moved or is damaged."""
        with self._databases.work() as work:
            old = layout.stored(work)
            new = layout.next_layout(old, layout.sizes(work), self._settings)
            lost = [
                folder.name
                for stage in self._stages.of_partitions
                for folder in self._folders(work, stage)
                if not all(
                    seal.is_intact(task.output_path(folder, table), trust_stamp=True)
                    for table in stage.handed_on
                )
            ]
            if new != old or lost:
                work.execute("begin")
                if bool(new) != bool(old):
                    self._drop_models(work)
                layout.store(work, new)
                work.execute(
                    "delete from raw.partition_builds "
                    "where partition not in (select partition from raw.partitions) "
                    f"or folder in {raw.text_list(lost)}"
                )
                raw.note_edits(work, self._stages.partition_ids)
                work.execute("commit")
        self._clear_away()

    def build(
        self, stage: Stage, cases: "StoredCases", cluster: Cluster | None, is_forced: bool
    ) -> StageResult:
        """Those partitions whose share has changed. What each has built is kept at once."""
        with self._databases.work() as work:
            due = self._due(work, stage, is_forced)
            tasks = self._tasks(work, stage, cases, due) if due else []
        activity = f"Building partitions, stage {stage.name}"
        for done, (number, built) in enumerate(self._run(tasks, cluster, activity), start=1):
            if built.failures:
                return StageResult(done, built.failures)
            with self._databases.work() as work:
                work.execute(
                    "insert or replace into raw.partition_builds values (?, ?, ?, ?, ?)",
                    [number, stage.name, built.folder.name, *due[number]],
                )
        self._clear_away()
        return StageResult(len(tasks), {})

    def view_outputs(self) -> None:
        """Where a model of the partitions would be, the project gets a view of what they hand on.

        Call this just before a build: the home may have moved.
        """
        with self._databases.work() as work:
            for stage in self._stages.of_partitions:
                folders = self._folders(work, stage)
                for table in stage.handed_on if folders else ():
                    rows = raw.from_parquet([task.output_path(folder, table) for folder in folders])
                    work.execute(f"create or replace view {table} as {rows}")

    def _due(
        self, work: DuckDBPyConnection, stage: Stage, is_forced: bool
    ) -> dict[int, tuple[str, str | None]]:
        """With the marks of what each is built from."""
        sql = "select partition, (share, changes) from raw.partition_builds where stage = ?"
        before = dict(work.execute(sql, [stage.name]).fetchall())
        checksums, changes = shares.checksums(work, stage.reads), shares.own_changes(work)
        marks = {n: (short_hash(checksums[n]), changes.get(n)) for n in sorted(self.numbers())}
        return {
            number: (share, changed)
            for number, (share, changed) in marks.items()
            if is_forced
            or number not in before
            or share != before[number][0]
            or changed not in (None, before[number][1])
        }

    def _tasks(
        self, work: DuckDBPyConnection, stage: Stage, cases: "StoredCases", due: Collection[int]
    ) -> list[Task]:
        folder = self._home.partitions / f"shares-{secrets.token_hex(6)}"
        shares.write(work, [*stage.reads, *shares.CHANGE_LOG], due, folder)
        sql = "select partition, list(folder) from raw.partition_builds group by all"
        attempts = dict(work.execute(sql).fetchall())
        return [
            Task(
                number=number,
                shares=folder,
                earlier_attempts=[folder.with_name(name) for name in attempts.get(number, ())],
                cases=cases.views(work, number),
                models=stage.models,
                earlier_models=stage.earlier_models,
                handed_on=stage.handed_on,
                parsed_project=self._project.folder,
                memory_limit=self._settings.storage.duckdb_limit,
            )
            for number in due
        ]

    def _run(
        self, tasks: list[Task], cluster: Cluster | None, activity: str
    ) -> Iterator[tuple[int, Built]]:
        if not cluster:
            for each in progress.track(activity, tasks):
                # The memory is the partition's now.
                self._databases.release()
                yield each.number, task.build(each)
            return
        running = {cluster.submit(task.build, each): each.number for each in tasks}
        while running:
            progress.report(activity, len(tasks) - len(running), len(tasks))
            for future in cluster.wait(running):
                yield running.pop(future), cluster.result(future)

    def _folders(self, work: DuckDBPyConnection, stage: Stage) -> list[Path]:
        sql = "select folder from raw.partition_builds where stage = ? order by partition"
        return [self._home.partitions / n for (n,) in work.execute(sql, [stage.name]).fetchall()]

    def _drop_models(self, work: DuckDBPyConnection) -> None:
        kinds = """
            select table_schema || '.' || table_name, if(table_type = 'VIEW', 'view', 'table')
            from information_schema.tables where table_catalog = 'work'
        """
        for table, kind in work.execute(kinds).fetchall():
            if table in self._stages.partition_tables:
                work.execute(f"drop {kind} {table}")

    def _clear_away(self) -> None:
        """Shares, and the attempts that failed, came second or have been followed by others."""
        with self._databases.work() as work:
            kept = raw.column(work, "select folder from raw.partition_builds")
        for folder in self._home.partitions.glob("*"):
            if folder.name not in kept:
                shutil.rmtree(folder, ignore_errors=True)
