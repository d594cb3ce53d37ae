"""A CI system in small: it runs the jobs, retries those that fail, and stores their reports."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from benchmarks.sabotage.changes import Mishap
from benchmarks.sabotage.contexts import Context
from benchmarks.sabotage.runners.base import Output, Runner, write_files
from benchmarks.sabotage.suite import Suite

SHARDS = range(2)
# Not those of 1970, which is Jest's date for a file that did not load.
TIMESTAMP = re.compile(r"2\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d")


@dataclass(frozen=True)
class Job:
    """One shard of one leg."""

    leg: int
    shard: int
    config: str | None
    suite: Suite
    attempts: tuple[Output, ...]
    is_lost: bool = False

    @property
    def last(self) -> Output:
        return self.attempts[-1]


def run_jobs(
    runner: Runner,
    context: Context,
    suites: Sequence[Suite],
    busy: frozenset[int],
    busy_at_first: int | None = None,
) -> Iterator[Job]:
    """There is a suite for each leg. Jobs are retried only if a port is busy at first."""
    for index, (leg, whole) in enumerate(zip(context.legs, suites, strict=True)):
        parts = [whole.shard(shard) for shard in SHARDS] if context.is_sharded else [whole]
        for shard, suite in enumerate(parts):
            if busy_at_first is None:
                attempts = (runner.run(suite, busy),)
            else:
                attempts = (runner.run(suite, busy | {busy_at_first}),)
                # Google Benchmark's status does not tell of a failure.
                if attempts[0].status or busy_at_first in {test.port for test in suite.tests}:
                    attempts += (runner.run(suite, busy),)
            yield Job(index, shard, leg.config, suite, attempts)


def highest_status(jobs: Sequence[Job]) -> int:
    return max(job.last.status for job in jobs)


def befall(job: Job, mishap: Mishap, random: Random) -> Job:
    """The job after the mishap, which strikes each of its attempts."""

    def damaged(output: Output) -> Output:
        (name,) = (name for name in output.files if name.startswith("report."))
        report = output.files[name]
        match mishap:
            case Mishap.LOST:
                return replace(output, files={})
            case Mishap.LOST_SECOND_FILE:
                assert len(output.files) == 2, output.files.keys()
                return replace(output, files={name: report})
            case Mishap.CUT:
                cut = report[: random.randrange(len(report.rstrip()))]
                return replace(output, files={**output.files, name: cut})
            case Mishap.KILLED:
                return replace(output, status=137)

    return replace(job, attempts=tuple(map(damaged, job.attempts)), is_lost=mishap is Mishap.LOST)


def store(
    folder: Path, runner: Runner, jobs: Sequence[Job], run_id: str, branch: str, start: datetime
) -> None:
    """Each attempt gets a folder, with its labels. A lost job loses those too."""
    folder.mkdir(parents=True)
    for job in (job for job in jobs if not job.is_lost):
        for attempt, output in enumerate(job.attempts, 1):
            labels = {"job": "ci", "run_id": run_id, "commit": f"at-{run_id}", "branch": branch}
            if job.config:
                labels[runner.config_label] = job.config
            if attempt > 1:
                labels["attempt"] = str(attempt)
            began = start + timedelta(minutes=10 * attempt + job.leg, seconds=10 * job.shard)
            files = {name: _moved(text, began) for name, text in output.files.items()}
            own = folder / f"leg{job.leg + 1}-shard{job.shard + 1}-attempt{attempt}"
            write_files(own, files | {"laptime.json": json.dumps(labels)})


def _moved(report: str, start: datetime) -> str:
    """With its clock set to begin then, because one real report serves in many runs."""

    def moved(stamp: re.Match[str]) -> str:
        since = datetime.fromisoformat(stamp[0]) - datetime.fromisoformat(earliest)
        return f"{start + since:%Y-%m-%dT%H:%M:%S}"

    earliest = min(TIMESTAMP.findall(report), default="")
    return TIMESTAMP.sub(moved, report)
