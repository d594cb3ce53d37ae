"""The stored runs of other branches than main: a branch's newest, and the mart of verdicts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.core.records import Record
from laptime.core.repository import Repository
from laptime.core.settings.projects import Project
from laptime.gates.absences import Absences
from laptime.gates.ledger import Row
from laptime.gates.run.results import Results, Run
from laptime.gates.run.tests import Job
from laptime.warehouse.judging.gate import Gate
from laptime.warehouse.judging.stored import Selection, Stored, test_results
from laptime.warehouse.published import records

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Every one is judged again when its project changes. The mart's description gives this number.
_RUNS_JUDGED = 500
_NEWEST_RUNS = f"""
    with results as (
        select project, run_id, run_at, commit, branch, is_main from kernel_timings
        union all select project, run_id, run_at, commit, branch, is_main from measurements
        union all select project, sweep_id, swept_at, commit, branch, is_main from sweep_results
        union all
        select project, run_id, run_at, commit, branch, is_main from faults where is_of_benchmarks
    )
    from (
        select *, started_at as run_at from runs where project = $project and not is_main
        union all by name
        select project, run_id, commit, branch, run_at::date as run_on, max(run_at) as run_at
        from results where project = $project and not is_main group by all
    )
    order by run_at desc, branch, run_id, commit, job, config limit {_RUNS_JUDGED}
"""


def newest_of_branch(database: "DuckDBPyConnection", labels: Labels) -> tuple[Results, Run] | None:
    """The newest results of each job and benchmark, and the newest run among them."""
    stored = Stored(database, Selection(labels, is_main=False))
    benchmarks = stored.newest_benchmarks()
    by_job = {Job(run["job"], run["config"]): run for run in stored.test_runs()}
    runs = [
        *(result.run for result in benchmarks.by_series.values()),
        *(failure.run for failure in benchmarks.without_result),
        *map(Run.from_row, by_job.values()),
    ]
    if not runs:
        return None
    newest = max(reversed(runs), key=lambda run: run.order)
    current = [x for x in by_job.values() if not Run.from_row(x).is_of_another_commit(newest)]
    tests = test_results(database, current)
    by_series = {
        series: replace(result, is_outdated=True)
        if result.run.is_of_another_commit(newest)
        else result
        for series, result in (benchmarks.by_series | tests.by_series).items()
    }
    results = replace(
        benchmarks,
        by_series=by_series,
        commit=newest.commit,
        branch=labels.branch,
        jobs=tests.jobs,
        outdated_jobs={job: Run.from_row(run) for job, run in by_job.items() if run not in current},
        file_faults=[*tests.file_faults, *benchmarks.file_faults],
    )
    return results, newest


def verdict_rows(
    database: "DuckDBPyConnection", home: Home, name: str, project: Project
) -> Iterator[list[Record]]:
    """The rows of `run_verdicts`, a few runs at a time."""
    # The configs of one job are judged together, since one of them may be missing.
    together = defaultdict(list)
    for run in records(database, _NEWEST_RUNS, {"project": name}):
        together[tuple(run[x] for x in ("branch", "commit", "run_id", "run_on", "job"))].append(run)
    repository = Repository(home, name, project) if project.repository else None
    gate = Gate(database, name, project, repository)
    for runs in together.values():
        first, by_config = runs[0], {run["config"]: run for run in reversed(runs)}
        results = (
            test_results(database, by_config.values()) if first["job"] else _kernels(gate, first)
        )
        results = replace(results, commit=first["commit"], branch=first["branch"])
        ledger, _ = gate.judge(results, Absences())
        yield [
            _record(row, by_config.get(row.series.config if row.series else None, first), number)
            for number, row in enumerate(ledger.rows, start=1)
        ]


def _kernels(gate: Gate, run: Record) -> Results:
    labels = Labels(gate.name, branch=run["branch"], run_id=run["run_id"], commit=run["commit"])
    return Stored(gate.database, Selection(labels, False, run["run_on"])).newest_benchmarks()


def _record(row: Row, run: Record, number: int) -> Record:
    test = row.test._asdict() if row.test else {}
    return {**run, **row.as_record(), **test, "evidence": row.evidence, "row_number": number}
