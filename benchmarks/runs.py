"""The whole product on 200 and on 2,000 runs of a team's CI."""

import shutil
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from benchmarks import reports
from benchmarks.harness import Figure, in_turns, laptime, ratio
from laptime.core.clock import midnight
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival

TESTS, SHARDS, RUNS_A_DAY = 20_000, 2, 24
FEW_RUNS, MANY_RUNS = 200, 2000
# One run in this many is a pull request's, and one in that many loses a shard.
BRANCH_EVERY, LOSS_EVERY = 4, 49
REPEATS = 5


def arrivals(tests: list[reports.Test], run: int) -> Iterator[Arrival]:
    started_at = midnight(date(2026, 1, 1)) + timedelta(days=(run + 4) / RUNS_A_DAY)
    branch = f"pull-{run}" if run % BRANCH_EVERY == 1 else "main"
    labels = Labels(run_id=str(run), commit=f"c{run}", branch=branch)
    size = TESTS // SHARDS
    for shard in range(SHARDS - (run % LOSS_EVERY == LOSS_EVERY - 1)):
        part = tests[shard * size : (shard + 1) * size]
        content = reports.report(part, started_at + timedelta(seconds=shard))
        yield Arrival(f"{shard}.xml", content, labels, "ingest")


def backfill(home: Home, tests: list[reports.Test], runs: range) -> None:
    Intake(home).take_all(arrival for run in runs for arrival in arrivals(tests, run))
    laptime(home, "run")


def add_run_s(home: Home, tests: list[reports.Test], run: int) -> float:
    folder = home.root.parent / f"run-{run}"
    folder.mkdir()
    for arrival in arrivals(tests, run):
        (folder / arrival.name).write_bytes(arrival.content)
    labels = ("--run-id", run, "--commit", f"c{run}", "--branch", "main")
    return laptime(home, "ingest", folder, *labels).seconds + laptime(home, "run").seconds


def run(scratch: Path) -> Iterator[Figure]:
    tests = reports.suite(TESTS)
    few = Home.create(scratch / "few")
    backfill(few, tests, range(FEW_RUNS))
    many = Home(shutil.copytree(few.root, scratch / "many", symlinks=True))
    backfill(many, tests, range(FEW_RUNS, MANY_RUNS))
    many_s, few_s = in_turns(
        REPEATS,
        lambda turn: add_run_s(many, tests, MANY_RUNS + turn),
        lambda turn: add_run_s(few, tests, FEW_RUNS + turn),
    )
    yield ratio("Adding a run, at 2,000 runs over at 200", many_s, few_s, 1.5)
