"""Judges a runner's reports by `quarantine.json` alone."""

from collections.abc import Sequence
from dataclasses import replace

from laptime.core.errors import LaptimeError
from laptime.core.labels import DEFAULT
from laptime.core.text import some_of
from laptime.gates.absences import Absences
from laptime.gates.judge import judge
from laptime.gates.ledger import Ledger
from laptime.gates.main.summary import MainJob, MainSummary
from laptime.gates.run.results import Results
from laptime.gates.run.tests import Job


def check(run: Results, main: MainSummary, absences: Absences, status: int | None) -> Ledger:
    if not run.jobs and all(fault.verdict == "passed over" for fault in run.file_faults):
        raise LaptimeError("Those hold no test report, so nothing is known to have passed.")
    # It has no baselines to judge other results by.
    run = replace(run, by_series={s: r for s, r in run.by_series.items() if s.kind == "test"})
    if status == 0 and not run.has_failed_report:
        # The runner itself says that it finished, perhaps with one shard.
        main = replace(main, jobs=dict.fromkeys(run.jobs, MainJob({})))
        run = replace(run, jobs={j: replace(t, shards=frozenset()) for j, t in run.jobs.items()})

    likely = _likely_jobs(run, main)
    runs = [_as_job(run, job) for job in likely] or [run]
    # The notes are on what `compare` would cover.
    ledgers = [replace(judge(each, main, absences, status), notes=[]) for each in runs]
    ledger = next((ledger for ledger in ledgers if not ledger.passes()), ledgers[0])
    if len(likely) > 1 and not ledger.passes():
        note = f"The reports could be of {some_of(map(str, likely))}. Give --job and --config."
        return replace(ledger, notes=[note])
    return ledger


def _likely_jobs(run: Results, main: MainSummary) -> Sequence[Job]:
    """Reports often get their labels only as they are ingested. They must then pass as any job
    that has the most of their files."""
    if len(run.jobs) != 1 or run.jobs.keys() & main.jobs.keys():
        return []
    [(job, tests)] = run.jobs.items()
    shared = {
        other: len(tests.files.keys() & known.files.keys())
        for other, known in sorted(main.jobs.items())
        if job.name in (DEFAULT, other.name) and job.config in (DEFAULT, other.config)
    }
    return [other for other, count in shared.items() if count == max(shared.values())]


def _as_job(run: Results, job: Job) -> Results:
    [tests] = run.jobs.values()
    by_series = {job.series(series.name): result for series, result in run.by_series.items()}
    return replace(run, jobs={job: tests}, by_series=by_series)
