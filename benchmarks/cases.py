"""The whole product on 5 and on 50 million stored test cases."""

import shutil
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from benchmarks import reports
from benchmarks.harness import Figure, Usage, in_turns, laptime, ratio
from laptime.core.clock import midnight
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival

TESTS, SHARDS, RUNS_A_DAY = 100_000, 10, 5
USUAL_RUNS, LARGE_RUNS = 50, 500
REPEATS = 3


def shards(tests: list[reports.Test], run: int) -> Iterator[tuple[str, bytes]]:
    started_at = midnight(date(2026, 1, 1)) + timedelta(days=run / RUNS_A_DAY)
    size = TESTS // SHARDS
    for shard in range(SHARDS):
        part = tests[shard * size : (shard + 1) * size]
        yield f"{shard}.xml", reports.report(part, started_at + timedelta(seconds=shard))


def backfill(home: Home, tests: list[reports.Test], runs: range) -> Usage:
    Intake(home).take_all(
        Arrival(name, content, Labels(run_id=str(run), commit=f"c{run}"), "ingest")
        for run in runs
        for name, content in shards(tests, run)
    )
    return laptime(home, "run")


def add_run(home: Home, tests: list[reports.Test], run: int, peaks_gb: list[float]) -> float:
    folder = home.root.parent / "new"
    folder.mkdir(exist_ok=True)
    for name, content in shards(tests, run):
        (folder / name).write_bytes(content)
    steps = [
        laptime(home, "ingest", folder, "--run-id", run, "--commit", f"c{run}"),
        laptime(home, "run"),
    ]
    peaks_gb += [step.peak_gb for step in steps]
    return sum(step.seconds for step in steps)


def disk(home: Home, runs: int, at_most: float | None) -> Figure:
    def bytes_a_case(folder: Path) -> float:
        files = (path for path in folder.rglob("*") if path.suffix != ".gz")
        return sum(path.lstat().st_blocks * 512 for path in files) / (runs * TESTS)

    folders = (home.generations, home.build, home.archive, home.exports, home.dagster)
    detail = ", ".join(f"{folder.name} {bytes_a_case(folder):.1f}" for folder in folders)
    name = f"Bytes of disk for each of {runs * TESTS // 10**6} million cases"
    return Figure(name, bytes_a_case(home.root), at_most, detail=detail)


def run(scratch: Path) -> Iterator[Figure]:
    tests = reports.suite(TESTS)
    usual = Home.create(scratch / "usual")
    backfill(usual, tests, range(USUAL_RUNS))
    large = Home(shutil.copytree(usual.root, scratch / "large", symlinks=True))
    filled = backfill(large, tests, range(USUAL_RUNS, LARGE_RUNS))
    detail = f"{filled.seconds:.0f} s"
    yield Figure("GB of memory to load 45 million cases at once", filled.peak_gb, 4, detail=detail)

    peaks_gb: list[float] = []
    large_s, usual_s = in_turns(
        REPEATS,
        lambda turn: add_run(large, tests, LARGE_RUNS + turn, peaks_gb),
        lambda turn: add_run(usual, tests, USUAL_RUNS + turn, []),
    )
    yield ratio("Adding a run, at 50 million cases over at 5 million", large_s, usual_s, 1.5)
    yield Figure("GB of memory to add it", max(peaks_gb), 4)
    yield disk(usual, USUAL_RUNS + REPEATS, 100)
    yield disk(large, LARGE_RUNS + REPEATS, 100)
