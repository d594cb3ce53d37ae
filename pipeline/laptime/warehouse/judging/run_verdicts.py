"""The mart `run_verdicts`: what the gate says of each stored run of a branch."""

from collections import defaultdict
from dataclasses import replace
from datetime import date

from duckdb import DuckDBPyConnection

from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.core.repository import Repository
from laptime.core.schemas import Table
from laptime.core.settings.projects import Project
from laptime.core.tabular import Record
from laptime.gates.absences import Absences
from laptime.gates.gate import Gate
from laptime.gates.ledger import Row
from laptime.gates.run.results import Results
from laptime.warehouse.judging.main_marts import MainMarts
from laptime.warehouse.judging.stored import Selection, StoredResults, test_results
from laptime.warehouse.load import raw
from laptime.warehouse.published import records

# The manual gives these numbers.
_RUNS_KEPT, _RUNS_FOLLOWING_MAIN = 500, 20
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
    order by run_at desc, branch, run_id, commit, job, config limit {_RUNS_KEPT}
"""
# The configs of one job are judged together, since one of them may be missing.
_KEY = ("branch", "commit", "run_id", "run_on", "job")
_HAS_KEY = " and ".join(f"{name} is not distinct from ?" for name in ("project", *_KEY))


def update_verdicts(
    database: DuckDBPyConnection,
    verdicts: Table,
    home: Home,
    name: str,
    project: Project,
    since: date | None,
) -> None:
    """`since` is the earliest day whose results have changed. Older runs keep their verdicts."""
    by_key = defaultdict(list)
    for run in records(database, _NEWEST_RUNS, {"project": name}):
        by_key[tuple(run[column] for column in _KEY)].append(run)
    keys = f"select distinct {', '.join(_KEY)} from {verdicts.name} where project = ?"
    judged = set(database.execute(keys, [name]).fetchall())
    older = list(by_key)[_RUNS_FOLLOWING_MAIN:]
    settled = judged & {key for key in older if by_key[key][0]["run_on"] < (since or date.max)}

    for key in judged - settled:
        database.execute(f"delete from {verdicts.name} where {_HAS_KEY}", [name, *key])
    repository = Repository(home, name, project) if project.repository else None
    marts = MainMarts(database, name)
    gate = Gate(marts, project, repository)
    for key, runs in by_key.items():
        if key not in settled:
            raw.insert(database, "temp", verdicts, _verdicts(gate, marts, runs))


def _verdicts(gate: Gate, marts: MainMarts, runs: list[Record]) -> list[Record]:
    first, by_config = runs[0], {run["config"]: run for run in reversed(runs)}
    if first["job"]:
        results = test_results(marts.database, by_config.values())
    else:
        results = _kernels(marts, first)
    results = replace(results, commit=first["commit"], branch=first["branch"])
    ledger, _ = gate.judge(results, Absences())
    return [
        _record(row, by_config.get(row.series.config if row.series else None, first), number)
        for number, row in enumerate(ledger.rows, start=1)
    ]


def _kernels(marts: MainMarts, run: Record) -> Results:
    labels = Labels(marts.project, branch=run["branch"], run_id=run["run_id"], commit=run["commit"])
    selection = Selection(labels, False, run["run_on"])
    return StoredResults(marts.database, selection).newest_benchmarks()


def _record(row: Row, run: Record, number: int) -> Record:
    test = row.test._asdict() if row.test else {}
    return {**run, **row.as_record(), **test, "evidence": row.evidence, "row_number": number}
