"""An archived file's rows: from its Parquet, or parsed again if that will not do."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pyarrow.parquet import ParquetFile

from laptime.archive.loads import Archive, Load
from laptime.core import progress
from laptime.core.errors import BadInput
from laptime.core.home import Home
from laptime.core.schemas import TEST_CASES, Table
from laptime.formats import parquet, pool
from laptime.formats.parquet import Summary
from laptime.formats.registry import all_formats
from laptime.formats.tasks import Parsed, Task
from laptime.warehouse.load.gathered import Gathered


class Stored(NamedTuple):
    summary: Summary
    rows: ParquetFile | None
    """None for test cases, which stay in their files."""


def read_rows(
    home: Home,
    table: Table,
    loads: Sequence[Load],
    gathered: Gathered,
    on_fault: Callable[[Load, str], None],
) -> Iterator[tuple[Load, Stored]]:
    """The loads' rows in one table. `on_fault` hears of each load that gives none, and why."""
    archive = Archive(home)

    def stored(load: Load) -> Stored | None:
        path, format = archive.rows.path(table.name, load.load_id), all_formats().get(load.format)
        if rows := parquet.open_if_current(path, table, format):
            return Stored(parquet.summary(rows, table), None if table is TEST_CASES else rows)
        is_gathered = table is TEST_CASES and not path.exists()
        summary = gathered.summary(load.load_id) if is_gathered else None
        return Stored(summary, None) if summary and summary.is_current(format) else None

    unparsed = []
    for load in progress.track(f"Loading {table.name.replace('_', ' ')}", loads):
        if (rows := stored(load)) is None:
            unparsed.append(load)
        else:
            yield load, rows

    for batch in pool.read_in_batches(home, _tasks(archive, unparsed, on_fault)):
        for load, outcome in batch:
            assert outcome
            if not isinstance(outcome, Parsed):
                on_fault(load, outcome.reason)
                continue
            archive.rows.add(load.load_id, outcome.parquet)
            if (rows := stored(load)) is None:
                on_fault(load, f"it no longer gives rows for {table.name}")
            else:
                yield load, rows


def _tasks(
    archive: Archive, loads: Sequence[Load], on_fault: Callable[[Load, str], None]
) -> Iterator[tuple[Load, Task]]:
    for load in progress.track("Reading archived files again", loads):
        try:
            content = archive.content(load)
        except BadInput as error:
            on_fault(load, str(error))
            continue
        labels, day = load.labels, load.measured_on
        task = Task(load.load_id, load.name, content, labels, day, load.format)
        yield load, replace(task, is_archived=True, arrived_at=load.arrived_at)
