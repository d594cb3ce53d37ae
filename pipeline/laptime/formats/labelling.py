"""Fills in what a file leaves unsaid, from its labels and its date."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time

import polars as pl

from laptime.core.clock import FAR_AHEAD, WIDEST_ZONE, midnight
from laptime.core.labels import DEFAULT, Labels
from laptime.core.schemas import TEST_CASES, TEST_TIMES, Table
from laptime.formats.parsing.parts import FrameParts
from laptime.formats.stated_labels import OF_THE_CI_JOB

_UNSTATED = {
    "job": DEFAULT,
    "config": DEFAULT,
    "suite": DEFAULT,
    "device": "unknown",
    "dtype": "",
    "shape": "",
    "method": "",
}


@dataclass(frozen=True)
class Labelling:
    labels: Labels
    measured_at: datetime
    is_dated: bool
    """Whether `measured_at` comes from the user or the file, and not from the clock."""
    arrived_at: datetime

    def believed(self, moment: datetime) -> datetime:
        """Nothing was measured after it arrived."""
        earliest, latest = self._wrong_times
        return self.arrived_at if earliest <= moment <= latest else moment

    def has_wrong_clock(self, rows: FrameParts) -> bool:
        return any((times == self.arrived_at).any() for times in rows.column("run_at"))

    @property
    def _wrong_times(self) -> tuple[datetime, datetime]:
        """A date that the user gave is right, and a file that is far ahead is held as it is."""
        last = datetime.combine(self.arrived_at + FAR_AHEAD, time.max)
        return self.arrived_at + WIDEST_ZONE, self.arrived_at if self.labels.date else last

    def apply(self, table: Table, rows: FrameParts) -> FrameParts:
        """A label replaces the file's value, unless that would merge several runs or devices."""
        if table is TEST_TIMES:
            return rows
        values = {
            column: pl.col(column).fill_null(value)
            for column, value in _UNSTATED.items()
            if column in table.column_types
        }
        for column, label in self._given(table):
            value = pl.lit(label, table.column_types[column])
            values[column] = pl.col(column).fill_null(value) if _varies(rows, column) else value
        if "run_id" in table.column_types:
            values |= self._run(table, rows, values)
        # Most of a large file is in columns that no label touches. One must stay, for the height.
        others = [name for name in rows.columns[1:] if name not in (*values, "commit")]
        parts = rows.narrowed(*(name for name in rows.columns if name not in others))
        labelled = FrameParts(table.complete(p, others).with_columns(**values) for p in parts)
        labelled.take_columns(rows, others)
        return labelled

    def _run(
        self, table: Table, rows: FrameParts, labelled: dict[str, pl.Expr]
    ) -> dict[str, pl.Expr]:
        run_id, run_at, commit = (
            labelled.get(column, pl.col(column)) for column in ("run_id", "run_at", "commit")
        )
        if table is TEST_CASES:
            # The shards of one test run start at different times, so only their day names it.
            run_at, stamp = pl.lit(self.measured_at), pl.lit(str(self.measured_at.date()))
        else:
            run_at = run_at.fill_null(self.measured_at)
            stamp = run_at.dt.strftime("%Y-%m-%dT%H:%M:%S").str.strip_suffix("T00:00:00")
        default_id = pl.concat_str(stamp, commit.str.slice(0, 12), separator="-", ignore_nulls=True)
        is_wrong = run_at.is_between(*self._wrong_times)
        values = {
            "run_at": pl.when(is_wrong).then(pl.lit(self.arrived_at)).otherwise(run_at),
            "run_id": run_id.fill_null(default_id),
        }
        if "run_day" in table.column_types:
            # A file of many runs may be sent again each day, so its own date says nothing of them.
            is_one_run = not _varies(rows, "run_id")
            dates_its_run = is_one_run and (self.is_dated or bool(self.labels.run_id))
            has_day = pl.col("run_at").is_not_null() | dates_its_run
            values["run_day"] = pl.when(has_day).then(run_at.dt.date())
        return values

    def snapshot_scope(self, table: Table) -> str | None:
        """Names what a snapshot is the whole state of; None if the table's files add up."""
        if not table.is_snapshot:
            return None
        takes_job = "job" in table.column_types and table is not TEST_TIMES
        job = [self.labels.job or DEFAULT, self.labels.config or DEFAULT] if takes_job else []
        return json.dumps([self.labels.project, table.name, *job])

    def unused(self, table: Table, rows: FrameParts) -> Iterator[str]:
        """A warning for each label that gives way to the file's own values."""
        for column, _ in self._given(table):
            if column in rows.columns and (table is TEST_TIMES or _varies(rows, column)):
                option = "date" if column == "run_at" else column.replace("_", "-")
                yield f"the file has its own values of {column}, which --{option} leaves alone"

    def _given(self, table: Table) -> list[tuple[str, object]]:
        names = ("job", "config", "suite", "device", "run_id", "commit", "branch", "committed_at")
        given = {name: getattr(self.labels, name) for name in (*names, *OF_THE_CI_JOB)}
        given["run_at"] = self.labels.date and midnight(self.labels.date)
        return [
            (name, value) for name, value in given.items() if value and name in table.column_types
        ]


def _varies(rows: FrameParts, column: str) -> bool:
    return len({x for part in rows.column(column) for x in part.drop_nulls().unique().head(2)}) > 1
