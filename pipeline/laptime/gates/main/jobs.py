"""What each of main's jobs runs, and what fails there, at a merge base or now."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from laptime.core.tabular import Record
from laptime.gates.main.merge_base import Base
from laptime.gates.main.record import MainRecord
from laptime.gates.main.summary import MainFailure, MainFile, MainJob
from laptime.gates.run.results import Run, is_same_commit
from laptime.gates.run.tests import Job, Test

# No run is partial for longer than the marts' `neighbour_runs`.
RUNS_READ = 60
# A leg, a report or a config is expected if this many complete runs all had it. One run may have
# had a report uploaded twice, or a nightly config beside it.
USUAL_RUNS = 3


def main_jobs(
    record: MainRecord,
    base: Base,
    names: Collection[str] = (),
    own_starts: Collection[datetime] = (),
) -> dict[Job, MainJob]:
    """Every config of the jobs with these `names`, or of all.

    `own_starts` has the times at which the judged runs began, if they may be stored as main's.
    """
    by_job, counts = defaultdict(list), Counter[tuple[Job, bool]]()
    for run in record.runs(base.commits, names):
        job = Job(run["job"], run["config"])
        is_in_base = not base.commits or run["commit_hash"] in base.commits
        counts[job, is_in_base] += 1
        if counts[job, is_in_base] <= RUNS_READ:
            by_job[job].append({**run, "is_in_base": is_in_base})
    run_ids = {job: {run["run_id"] for run in runs} for job, runs in by_job.items()}

    jobs = {}
    for job, runs in by_job.items():
        in_base = [run for run in _before_itself(runs, base, own_starts) if run["is_in_base"]]
        # A job that is newer than the merge base still says what to expect, but excuses nothing.
        if typical_runs := _typical_runs(in_base or runs):
            jobs[job] = MainJob(
                _files(record, typical_runs),
                min(run["report_count"] for run in typical_runs),
                _failures(record, in_base),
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
        or (not run["commit"] and run["run_at"] in starts)
    ]
    return runs[max(own, default=-1) + 1 :]


def _typical_runs(runs: list[Record]) -> list[Record]:
    return [run for run in runs if run["status"] == "complete"][:USUAL_RUNS] or runs[:1]


def _files(record: MainRecord, typical_runs: list[Record]) -> dict[str, MainFile]:
    files = {name: file for name, file in record.files(typical_runs[0]).items() if file.ran_count}
    has_legs = any(file.leg_count > 1 for file in files.values())
    for run in typical_runs[1:] if has_legs else ():
        for name, earlier in record.files(run).items():
            if name in files and earlier.leg_count < files[name].leg_count:
                files[name] = replace(files[name], leg_count=earlier.leg_count)
    return files


def _failures(record: MainRecord, runs: list[Record]) -> dict[Test, MainFailure]:
    """Those of the newest run. For files that it did not reach, those of the runs before it."""
    failures: dict[Test, MainFailure] = {}
    reached: set[str] = set()
    for run in (run for run in runs if run["status"] != "outage"):
        if run["status"] == "complete" and not run["failed_count"]:
            break
        ran_counts = {name: file.ran_count for name, file in record.files(run).items()}
        seen_at = (run["commit"] or "")[:12] or f"the run {Run.from_row(run).label}"
        for test, messages in record.failures(run).items():
            if test.test_file not in reached:
                failures[test] = MainFailure(messages, seen_at, ran_counts[test.test_file])
        if run["status"] == "complete":
            break
        reached |= {file for file, count in ran_counts.items() if count}
    return failures
