"""Writes one runner's part of the corpus: a main for each context, and the pull requests."""

import math
import re
import shutil
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from random import Random

from benchmarks.sabotage import ci, pull_requests, witness
from benchmarks.sabotage.changes import BREAKS, HARMLESS
from benchmarks.sabotage.contexts import Context
from benchmarks.sabotage.plans import Main, Plan, distinct_plans, new_main
from benchmarks.sabotage.pull_requests import PullRequest, Truth
from benchmarks.sabotage.runners.base import RealRunner, Runner, write_files

MAIN_RUNS = range(1, 7)
FIRST_RED_RUN = 4
FLAKY_RUNS = (2, 5)
HOURS_BETWEEN_RUNS = 2


def provide(corpus: Path, scratch: Path, kind: type[Runner], share: float) -> list[PullRequest]:
    """That share of the runner's pull requests. They are made unless the corpus has them all."""
    main = new_main(kind.name)
    plans = dict(_named_plans(main, math.ceil(kind.count * share)))
    index = corpus / kind.name / "pull-requests.json"
    kept = {pull_request.folder: pull_request for pull_request in pull_requests.load(index)}
    if plans.keys() <= kept.keys():
        return [kept[folder] for folder in plans]

    shutil.rmtree(corpus / kind.name, ignore_errors=True)
    (scratch / kind.name).mkdir()
    runner, start = kind(scratch / kind.name), datetime.now(UTC) - timedelta(hours=1)
    for context in main.contexts:
        folder = corpus / kind.name / "mains" / _project(main, context)
        _write_main(folder, runner, main, context, start)
    made = []
    for folder, plan in plans.items():
        try:
            made.append(_write_pull_request(corpus, folder, runner, plan, start))
        except AssertionError as error:
            error.add_note(f"In {folder}, at {plan.place}")
            raise
    pull_requests.save(index, made)
    return made


def _named_plans(main: Main, count: int) -> Iterator[tuple[str, Plan]]:
    for group, changes in (("broken", BREAKS), ("harmless", HARMLESS)):
        for number, plan in enumerate(islice(distinct_plans(main, changes), count), 1):
            name = _slug(f"{number:03} {plan.change.name} with {plan.context.name}")
            yield f"{main.runner}/{group}/{name}", plan


def _write_main(folder: Path, runner: Runner, main: Main, context: Context, end: datetime) -> None:
    green = [main.suite for _ in context.legs]
    for number in MAIN_RUNS:
        suites = main.suites(context) if number >= FIRST_RED_RUN else green
        flake = main.flaky_port if context.has_quarantine and number in FLAKY_RUNS else None
        jobs = list(ci.run_jobs(runner, context, suites, frozenset(), flake))
        if isinstance(runner, RealRunner):
            witness.confirm_harmless(runner, jobs, frozenset())
        start = end - timedelta(hours=HOURS_BETWEEN_RUNS * (MAIN_RUNS.stop - number))
        ci.store(folder / str(number), runner, jobs, f"main-{number}", "main", start)


def _write_pull_request(
    corpus: Path, folder: str, runner: Runner, plan: Plan, start: datetime
) -> PullRequest:
    main, context, mishap = plan.main, plan.context, plan.change.mishap
    jobs = list(ci.run_jobs(runner, context, plan.suites, main.busy(context), plan.busy_at_first))
    if mishap:
        jobs = [
            ci.befall(job, mishap, Random(folder))
            if job.leg in plan.legs and job.shard == plan.shard
            else job
            for job in jobs
        ]
    # The kernels' files are written from the truth, so they have nothing to confirm.
    truth = _confirmed_truth(runner, plan, jobs) if isinstance(runner, RealRunner) else plan.truth

    write_files(corpus / folder / "checkout", runner.sources(plan.suites[plan.legs[0]]))
    ci.store(corpus / folder / "reports", runner, jobs, "pull-request", "feature", start)
    return PullRequest(
        folder=folder,
        project=_project(main, context),
        runner=runner.name,
        change=plan.change.name,
        context=context.name,
        place=plan.place,
        truth=truth,
        status=ci.highest_status(jobs),
        is_main_red=context.is_main_red,
        has_quarantine=context.has_quarantine,
    )


def _confirmed_truth(runner: RealRunner, plan: Plan, jobs: list[ci.Job]) -> Truth:
    busy = plan.main.busy(plan.context)
    if plan.truth is Truth.HARMLESS:
        witness.confirm_harmless(runner, jobs, busy)
        return plan.truth
    unchanged = list(ci.run_jobs(runner, plan.context, plan.main.suites(plan.context), busy))
    may_be_traceless = plan.change.may_be_traceless_in == runner.name
    if may_be_traceless and not witness.shows_a_new_failure(jobs, unchanged):
        return Truth.TRACELESS
    witness.confirm_broken(jobs, unchanged, plan.truth is Truth.MASKED)
    return plan.truth


def _project(main: Main, context: Context) -> str:
    return _slug(f"{main.runner} with {context.name}")


def _slug(words: str) -> str:
    return re.sub(r"\W+", "-", words.lower())
