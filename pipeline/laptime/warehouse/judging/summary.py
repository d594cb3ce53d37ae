"""Makes main's summary from the marts, with as much as one run needs of it."""

from dataclasses import replace
from datetime import time, timedelta

from laptime.core.labels import Labels
from laptime.core.messages import signature
from laptime.core.owners import OwnerRule, Owners
from laptime.gates.run.failures import with_failures
from laptime.gates.run.results import Result, Results, is_same_commit
from laptime.gates.run.series import Kind, Series
from laptime.gates.run.tests import Job, Test
from laptime.gates.summary import MainSummary, Quarantined
from laptime.warehouse.judging.baselines import read_baselines
from laptime.warehouse.judging.main_benchmarks import benchmark_legs, other_devices
from laptime.warehouse.judging.main_jobs import main_jobs
from laptime.warehouse.judging.merge_base import Base
from laptime.warehouse.judging.stored import Selection, StoredResults
from laptime.warehouse.published import Database, records

_OPERATORS = """
    select suite, kernel, device, dtype, shape, method, arg_max(op, swept_at) as op
    from sweep_measurements where project = ? group by all
"""
_PATHS = """
    select job, config, map(list(test_file), list(path)) from test_paths
    where project = ? group by all
"""
# A branch may be older than the move of a test's file.
_QUARANTINED = """
    from quarantined_tests where project = $project
    union all
    select tests.* replace (former_file as test_file, former_class as test_class)
    from quarantined_tests as tests inner join moved_tests using (project, test_file, test_class)
    where project = $project
"""
_JOBS = "select distinct job, config from runs where project = ? and is_main"
_BENCHMARKED_COMMITS = """
    select commit, max(run_at) from (
        select project, commit, run_at from kernel_runs
        union all select project, commit, swept_at from sweep_results where is_main
        union all select project, commit, run_at from faults where is_main and is_of_benchmarks
    )
    where project = ? group by all
"""
# A benchmark that has not failed for this long, while others ran, has been dropped or mended.
_FAILURES_REACH = timedelta(days=30)
_HASH_START = 7


def main_summary(database: Database, project: str, base: Base, run: Results) -> MainSummary:
    kinds: set[Kind] = {series.kind for series in run.by_series}
    if kinds - {"test"} or run.without_result:
        kinds |= {"kernel", "metric"}
    job_names = {job.name for job in run.jobs}
    timed_jobs = {series.job for series in run.by_series if series.kind == "test"}
    summary = MainSummary(
        read_baselines(database, project, kinds, base.commits, timed_jobs),
        other_jobs=frozenset(Job(*row) for row in database.execute(_JOBS, [project]).fetchall()),
        owners=read_owners(database, project),
    )
    if job_names:
        # Reports that state no time all begin at midnight.
        starts = {result.run.at for result in run.by_series.values()}
        starts = {start for start in starts if base.is_of_main and start.time() != time()}
        jobs = main_jobs(database, project, base, job_names, starts)
        summary = replace(summary, jobs=jobs, quarantine=_quarantine(database, project))
    if "kernel" in kinds:
        rows = records(database, _OPERATORS, [project])
        summary = replace(
            summary,
            operators={Series.from_row("kernel", row): row["op"] for row in rows},
            benchmark_legs=benchmark_legs(database, project),
            other_devices=other_devices(database, project),
        )
    if any(result.fault for result in with_failures(run, {}).values()):
        summary = replace(summary, failed_benchmarks=_failed(database, project, base, summary))
    return summary


def read_owners(database: Database, project: str) -> Owners:
    sql = "select regex, owners, section, is_exclusion from owner_rules where project = ?"
    rules = [
        OwnerRule(*row) for row in database.execute(f"{sql} order by line", [project]).fetchall()
    ]
    jobs = database.execute(_PATHS, [project]).fetchall() if rules else []
    return Owners(rules, {(job, config): paths for job, config, paths in jobs})


def _quarantine(database: Database, project: str) -> dict[Test, Quarantined]:
    quarantine = {}
    for row in records(database, _QUARANTINED, {"project": project}):
        flakes: dict[Job, dict[str, str | None]] = {}
        for flake in row["flakes"]:
            in_job = flakes.setdefault(Job(flake["job"], flake["config"]), {})
            in_job[signature(flake["message"])] = flake["message"]
        quarantine[Test.from_row(row)] = Quarantined(None if row["reason"] == "pinned" else flakes)
    return quarantine


def _failed(
    database: Database, project: str, base: Base, main: MainSummary
) -> dict[Series, Result]:
    """The benchmarks that failed, or were wrong, when main last ran them."""
    starts = {commit[:_HASH_START] for commit in base.commits}
    last_runs = {
        commit: at
        for commit, at in database.execute(_BENCHMARKED_COMMITS, [project]).fetchall()
        if (not starts or (commit or "")[:_HASH_START] in starts)
        and not (base.before and commit and is_same_commit(commit, base.before))
    }
    if not last_runs:
        return {}
    selection = Selection(
        Labels(project),
        is_main=True,
        commits=list(filter(None, last_runs)) if starts or base.before else None,
        since=max(last_runs.values()) - _FAILURES_REACH,
    )
    known = {series: main.operators.get(series) for series in main.baselines.by_series}
    results = with_failures(StoredResults(database, selection).newest_benchmarks(), known)
    return {
        series.on_any_index: result
        for series, result in results.items()
        if result.fault in ("failed", "wrong")
    }
