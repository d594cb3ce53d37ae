"""Results that the warehouse holds: those of a branch, a run, a commit or a device."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import TYPE_CHECKING

import polars as pl

from laptime.archive.loads import Archive, Load
from laptime.core.errors import BadInput, LaptimeError
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.core.text import shown
from laptime.findings.candidate import from_readings
from laptime.findings.failures import failed_operators
from laptime.findings.file_times import file_results
from laptime.findings.results import NoResult, Result, Results, Run, mark_outdated
from laptime.findings.series import COLUMNS, Kind, Series
from laptime.formats.kernels import kernel_table
from laptime.formats.parsing.document import Document
from laptime.formats.reading import read
from laptime.formats.registry import FORMATS
from laptime.warehouse.published import Record, has_mart, records, require_mart

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_ARRIVALS = "(select load_id, max(arrived_at) as arrived_at from loads group by all)"
# A sweep knows more of a case than its time, and has the cases that gave none.
_KERNELS = f"""
    with cases as (select *, sweep_id as run_id, swept_at as run_at from sweep_measurements)
    select timings.*, mean_us as value, cases.op, cases.iqr_us, cases.throttling, arrived_at
    from kernel_timings as timings
    left join {_ARRIVALS} using (load_id)
    left join cases
        on {" and ".join(f"timings.{name} = cases.{name}" for name in COLUMNS["kernel"])}
        and (timings.project, timings.run_id) = (cases.project, cases.run_id)
        and timings.run_at = cases.run_at and timings.branch is not distinct from cases.branch
    union all by name
    select *, time_us as value from cases where time_us is null
"""
_METRICS = f"select *, run_id as run_order from measurements left join {_ARRIVALS} using (load_id)"
_OPERATORS = "select *, sweep_id as run_id, swept_at as run_at from sweep_results"
_TEST_RUNS = "select *, started_at as run_at from runs"
_SELECTED = """
    from ({source})
    where project = $project
        and is_main = coalesce($is_main, is_main)
        and ($branch::varchar is null or branch = $branch)
        and run_id = coalesce($run_id, run_id)
        and run_at::date = coalesce($day, run_at::date)
        and starts_with(coalesce(commit, ''), coalesce($commit, ''))
        and ($commits::varchar[] is null or list_contains($commits, commit))
"""
_NEWEST = """
    qualify row_number() over (
        partition by {series} order by run_at desc, arrived_at desc nulls first, run_order desc
    ) = 1
"""
# The marts keep each case's time, but not what a file or a suite took to set up beside that.
_CASES = """
    select
        cases.*, reports.attempt, null::double as file_setup_s, null::double as session_setup_s,
        null::double as suite_setup_s
    from test_case_results as cases inner join run_reports as reports using (load_id)
    where reports.run_key = ? and not reports.is_replaced
"""
_BRANCH_FILES = "select *, duration_s as value from branch_file_timings where run_key = ?"
# A failed benchmark leaves a warning, except in a wide table.
_MAY_HOLD_FAILURES = f"""
    select load_id, file_name, format from loads
    where project = ? and (message is not null or format = '{kernel_table.FORMAT.name}')
"""


@dataclass(frozen=True)
class Selection:
    labels: Labels
    """Each that is given narrows the selection. Of its commit, the start is enough."""
    is_main: bool | None = None
    day: date | None = None
    commits: list[str] | None = None


@dataclass
class Stored:
    database: "DuckDBPyConnection"
    home: Home
    selection: Selection
    notes: list[str] = field(default_factory=list)
    _load_ids: set[str] = field(default_factory=set)

    def benchmarks(self, newest_only: bool) -> list[tuple[Series, Result]]:
        """Oldest first."""
        found: list[tuple[Series, Result]] = []
        sources: dict[Kind, str] = {"kernel": _KERNELS, "metric": _METRICS}
        for kind, source in sources.items():
            if kind == "metric" and not has_mart(self.database, "measurements"):
                continue
            newest = _NEWEST.format(series=", ".join(COLUMNS[kind])) if newest_only else ""
            ending = f"{newest} order by run_at, arrived_at, run_order"
            for row in self._select(source, ("suite", "device"), ending):
                found.append((Series.from_row(kind, row), Result.from_row(row)))
                self._load_ids.add(row["load_id"])
        return found

    def test_runs(self) -> list[Record]:
        """Their rows of the mart `runs`, oldest first."""
        return self._select(_TEST_RUNS, ("job", "config"), "order by started_at, run_id")

    def test_files(self, run: Record) -> dict[Series, Result]:
        if run["status"] != "complete":
            place = f"{run['job']} / {run['config']} ({run['status']})"
            self.notes.append(f"Not every run was complete: {place}.")
        cases = pl.DataFrame(self.database.sql(_CASES, params=[run["run_key"]]))
        reports = cases.partition_by("load_id")
        return file_results(reports, Run.from_row(run), has_run_ids=True) if reports else {}

    def without_result(self, measured: list[tuple[Series, Result]]) -> list[NoResult]:
        """Call this with what `benchmarks` gave."""
        return [*self._failed_operators(measured), *self._failed_benchmarks()]

    def _failed_operators(self, measured: list[tuple[Series, Result]]) -> Iterator[NoResult]:
        labels = self.selection.labels
        devices, arrivals = defaultdict(set), defaultdict(list)
        for series, result in measured:
            sweep = replace(result.run, arrived_at=Run.arrived_at)
            devices[sweep].add(series.device)
            arrivals[sweep].append(result.run.arrived_at)
        for row in self._select(_OPERATORS, (), "order by run_at"):
            sweep = Run.from_row(row)
            # Only a sweep's times say when it arrived. One that has none is taken to be the last.
            row["arrived_at"] = max(arrivals[sweep], default=datetime.max)  # noqa: DTZ901
            own_devices = devices[sweep] or filter(None, [labels.device])
            yield from failed_operators([row], labels.suite, own_devices)

    def _failed_benchmarks(self) -> Iterator[NoResult]:
        """No mart has these, so the archived files that may have any are read again."""
        archive, labels = Archive(self.home), self.selection.labels
        for row in records(self.database, _MAY_HOLD_FAILURES, [labels.project]):
            format = FORMATS.get(row["format"])
            if not format or "kernel" not in format.table.column_types:
                continue
            load = archive.get(row["load_id"])
            if not (row["load_id"] in self._load_ids or (load and self._has_selected_labels(load))):
                continue
            try:
                if load is None:
                    raise BadInput("the archive lacks it")
                document = Document(load.name, archive.content(load), load.labels.escaped())
                reading = read(document, format, load.measured_on)
            except BadInput as error:
                self.notes.append(f"Any failures in {row['file_name']} are not known: {error}.")
                continue
            for failure in from_readings([(load.name, reading)], labels).without_result:
                if self._is_selected(failure):
                    yield replace(failure, run=replace(failure.run, arrived_at=load.arrived_at))

    def _has_selected_labels(self, load: Load) -> bool:
        """A file in which everything failed has no rows, so only its labels can select it."""
        wanted, own = self.selection.labels, load.labels
        if wanted.branch:
            return own.branch == wanted.branch
        if wanted.run_id:
            return own.run_id == wanted.run_id and self.selection.day in (None, load.measured_on)
        return own.commit in (self.selection.commits or ())

    def _is_selected(self, failure: NoResult) -> bool:
        """What a failure does not say of itself cannot rule it out."""
        labels, run = self.selection.labels, failure.run
        return (
            (not run.commit or run.commit.startswith(labels.commit or ""))
            and (not run.id or labels.run_id in (None, run.id))
            and (not failure.suites or labels.suite in (None, *failure.suites))
            and (not failure.devices or labels.device in (None, *failure.devices))
        )

    def _select(self, source: str, narrowed_by: tuple[str, ...], ending: str) -> list[Record]:
        wanted = self.selection
        names = ("project", "branch", "run_id", "commit", *narrowed_by)
        parameters = {name: getattr(wanted.labels, name) for name in names}
        parameters |= {"is_main": wanted.is_main, "day": wanted.day, "commits": wanted.commits}
        narrowing = "".join(f" and {name} = coalesce(${name}, {name})" for name in narrowed_by)
        sql = f"{_SELECTED.format(source=source)} {narrowing} {ending}"
        return records(self.database, sql, parameters)


def check_has_runs(database: "DuckDBPyConnection") -> None:
    require_mart(database, "branch_file_timings")


def from_branch(database: "DuckDBPyConnection", home: Home, labels: Labels) -> Results:
    """The branch's newest result for each job and kernel."""
    check_has_runs(database)
    stored = Stored(database, home, Selection(labels, is_main=False))
    benchmarks = stored.benchmarks(newest_only=True)
    without_result = stored.without_result(benchmarks)
    results = dict(benchmarks)
    for run in stored.test_runs():
        # This mart has only each job's newest run, with the files' times as main's are counted.
        if files := records(database, _BRANCH_FILES, [run["run_key"]]):
            outcomes = stored.test_files(run)
            for row in files:
                series = Series.from_row("test", row)
                outcome = outcomes.get(series) or Result(None, Run.from_row(run))
                results[series] = replace(outcome, value=row["value"])

    failed_runs = [failure.run for failure in without_result]
    runs = [*(result.run for result in results.values()), *failed_runs]
    if not runs:
        raise LaptimeError(
            f"The project {shown(labels.project)} has no such results of the branch "
            f"{shown(labels.branch or '')}. Ingest them with --branch and run, or name their "
            "files. The main line itself is judged by `laptime regressions`."
        )
    newest = max(reversed(runs), key=lambda run: run.order)
    # A benchmark that failed long ago, and that the branch has since dropped, is only missing.
    current = [x for x in without_result if not x.run.is_of_another_commit(newest)]
    return Results(
        mark_outdated(results, failed_runs), current, newest.commit, labels.branch, stored.notes
    )
