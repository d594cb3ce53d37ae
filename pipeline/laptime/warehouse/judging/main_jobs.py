"""What each of main's jobs runs, and what fails there, at a merge base or now."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from laptime.core.tabular import Record
from laptime.gates.run.results import Run, is_same_commit
from laptime.gates.run.tests import Job, Test
from laptime.gates.summary import MainFailure, MainFile, MainJob
from laptime.warehouse.judging.merge_base import Base
from laptime.warehouse.judging.stored import run_failures, run_files
from laptime.warehouse.published import Database, records

# No run is partial for longer than the marts' `neighbour_runs`.
RUNS_READ = 60
# A leg, a report or a config is expected if this many complete runs all had it. One run may have
# had a report uploaded twice, or a nightly config beside it.
USUAL_RUNS = 3
_NEWEST_RUNS = f"""
    select *, started_at as run_at, commit_hash in (
        select unnest(string_split($commits, ' '))
    ) is true or $commits = '' as is_in_base
    from runs
    where project = $project and is_main and ($jobs::varchar[] is null or list_contains($jobs, job))
    qualify row_number() over (partition by job, config, is_in_base order by run_number desc)
        <= {RUNS_READ}
    order by run_number desc
"""


def main_jobs(
    database: Database,
    project: str,
    base: Base,
    names: Collection[str] | None = None,
    own_starts: Collection[datetime] = (),
) -> dict[Job, MainJob]:
    """Every config of the jobs with these `names`, or of all.

    `own_starts` has the times at which the judged runs began, if they may be stored as main's.
    """
    wanted = {"project": project, "commits": " ".join(base.commits), "jobs": names and list(names)}
    by_job = defaultdict(list)
    for run in records(database, _NEWEST_RUNS, wanted):
        by_job[Job(run["job"], run["config"])].append(run)
    run_ids = {job: {run["run_id"] for run in runs} for job, runs in by_job.items()}

    jobs = {}
    for job, runs in by_job.items():
        in_base = [run for run in _before_itself(runs, base, own_starts) if run["is_in_base"]]
        # A job that is newer than the merge base still says what to expect, but excuses nothing.
        if typical_runs := _typical_runs(in_base or runs):
            jobs[job] = MainJob(
                _files(database, typical_runs),
                min(run["report_count"] for run in typical_runs),
                _failures(database, in_base),
                frozenset(
                    other.config
                    for other, ids in run_ids.items()
                    if other.name == job.name and all(run["run_id"] in ids for run in typical_runs)
                ),
            )
    return jobs


def _before_itself(runs: list[Record], base: Base, starts: Collection[datetime]) -> list[Record]:
    """A run that is stored as main's must not excuse itself. The runs are the newest first."""
    own = [
        index
        for index, run in enumerate(runs)
        if (base.before and run["commit"] and is_same_commit(run["commit"], base.before))
        or (not run["commit"] and run["started_at"] in starts)
    ]
    return runs[max(own, default=-1) + 1 :]


def _typical_runs(runs: list[Record]) -> list[Record]:
    return [run for run in runs if run["status"] == "complete"][:USUAL_RUNS] or runs[:1]


def _files(database: Database, typical_runs: list[Record]) -> dict[str, MainFile]:
    rows = [row for row in run_files(database, typical_runs[0]) if row["ran_count"]]
    legs = {row["test_file"]: row["leg_count"] for row in rows}
    for run in typical_runs[1:] if max(legs.values(), default=1) > 1 else ():
        for row in run_files(database, run):
            legs[row["test_file"]] = min(legs.get(row["test_file"], 1), row["leg_count"])
    return {
        row["test_file"]: MainFile(
            row["ran_count"], legs[row["test_file"]], frozenset(row["name_sample"].split())
        )
        for row in rows
    }


def _failures(database: Database, runs: list[Record]) -> dict[Test, MainFailure]:
    """Those of the newest run. For files that it did not reach, those of the runs before it."""
    failures: dict[Test, MainFailure] = {}
    reached: set[str] = set()
    for run in (run for run in runs if run["status"] != "outage"):
        if run["status"] == "complete" and not run["failed_count"]:
            break
        ran_counts = {row["test_file"]: row["ran_count"] for row in run_files(database, run)}
        seen_at = (run["commit"] or "")[:12] or f"the run {Run.from_row(run).label}"
        for test, failure in run_failures(database, run).items():
            if failure.stands and test.test_file not in reached:
                failures[test] = MainFailure(failure.messages, seen_at, ran_counts[test.test_file])
        if run["status"] == "complete":
            break
        reached |= {file for file, count in ran_counts.items() if count}
    return failures
