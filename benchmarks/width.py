"""What one job's run costs among 72 jobs of 100,000 tests, and among 4."""

import json
import shutil
from collections.abc import Callable, Iterator
from dataclasses import astuple
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from benchmarks import reports
from benchmarks.harness import Figure, Usage, laptime, ratio, release
from laptime.core.clock import midnight
from laptime.core.home import Home
from laptime.gates.main.summary_file import NAME as SUMMARY

TESTS, SHARDS, RUNS = 100_000, 10, 2
FEW, MANY = 4, 72
# The release needs 7 GB at 40 jobs.
RELEASE, RELEASES_MANY = "4c54b2c", 16
REPEATS = 3

Laptime = Callable[..., Usage]


def write_run(folder: Path, tests: list[reports.Test], job: int, run: int) -> Path:
    """Its shards, with their labels beside them. Each job runs each day's commit."""
    folder = folder / f"{job}-{run}"
    folder.mkdir(parents=True)
    started_at = midnight(date(2026, 1, 1)) + timedelta(days=run, minutes=job)
    for shard in range(SHARDS):
        part = tests[shard * len(tests) // SHARDS : (shard + 1) * len(tests) // SHARDS]
        report = reports.report(part, started_at + timedelta(seconds=shard))
        (folder / f"{shard}.xml").write_bytes(report)
    labels = {"job": f"job-{job}", "run_id": str(run), "commit": f"c{run}"}
    (folder / "laptime.json").write_text(json.dumps(labels))
    return folder


def add_runs(
    command: Laptime, home: Home, tests: list[reports.Test], jobs: range, runs: range
) -> list[Usage]:
    """Ingests them, a run of all jobs at a time, and then builds."""
    steps, folder = [], home.root.with_name("new")
    for run in runs:
        for job in jobs:
            write_run(folder, tests, job, run)
        steps.append(command(home, "ingest", folder))
        shutil.rmtree(folder)
    return [*steps, command(home, "run")]


def one_more_run(command: Laptime, home: Home, tests: list[reports.Test], turn: int) -> Usage:
    """Of each job in turn, at a commit that is new the first time."""
    steps = add_runs(command, home, tests, range(turn, turn + 1), range(RUNS, RUNS + 1))
    return in_all(steps)


def in_all(steps: list[Usage]) -> Usage:
    seconds, peaks_gb, cpu_s = zip(*map(astuple, steps), strict=True)
    return Usage(sum(seconds), max(peaks_gb), sum(cpu_s))


def summary_size(home: Home) -> Figure:
    (path,) = home.exports.glob(f"*/{SUMMARY}")
    return Figure(f"MB of {SUMMARY}", path.stat().st_size / 1e6, 5)


def compare(scratch: Path, command: Laptime, many: int, is_ours: bool) -> Iterator[Figure]:
    tests, who = reports.suite(TESTS), "" if is_ours else "Release: "
    homes = [Home(scratch / f"home-{is_ours}-{jobs}") for jobs in (FEW, many)]
    for home, jobs in zip(homes, (FEW, many), strict=True):
        first = in_all(add_runs(command, home, tests, range(jobs), range(RUNS)))
        detail = f"{first.seconds:.0f} s, and {first.cpu_s:.0f} s of CPU"
        yield Figure(f"{who}GB of memory to build {jobs} jobs", first.peak_gb, detail=detail)
    turns = [
        [one_more_run(command, home, tests, turn) for home in homes] for turn in range(REPEATS)
    ]
    few_s, many_s = (median(usage.cpu_s for usage in usages) for usages in zip(*turns, strict=True))
    name = f"{who}Adding one job's run: CPU at {many} jobs, over at {FEW}"
    yield ratio(name, many_s, few_s, 1.3 if is_ours else None)
    peak_gb = max(usage.peak_gb for _, usage in turns)
    yield Figure(f"{who}GB of memory of the largest process", peak_gb, 2 if is_ours else None)
    if is_ours:
        yield summary_size(homes[-1])


def run(scratch: Path) -> Iterator[Figure]:
    yield from compare(scratch, laptime, MANY, is_ours=True)
    yield from compare(scratch, release(scratch, RELEASE), RELEASES_MANY, is_ours=False)
