"""Flaky tests and the quarantine, on simulated histories that are replayed run by run."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from unittest import mock

from benchmarks import simulation
from benchmarks.harness import Figure
from benchmarks.scripted_suite import ScriptedSuite
from benchmarks.simulation import Run
from laptime.core.home import Home
from laptime.gates.main import quarantine_file
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival
from laptime.warehouse.judging import run_verdicts
from laptime.warehouse.published import connect, records
from laptime.warehouse.writer import open_writer
from tests.in_process import build_nodes

SEEDS = range(100, 130)

Tests = set[tuple[str, str]]


def publish(home: Home) -> None:
    """From dbt's compiled SQL, which spares each of a hundred runs dbt's start."""
    # Nothing here reads the verdicts on pull requests, which would take most of the time.
    with open_writer(home) as writer, mock.patch.object(run_verdicts, "update_verdicts"):
        writer.load_all()
        build_nodes(writer, writer.stale())
        writer.publish()


@dataclass(frozen=True)
class Build:
    project: str
    run: Run
    listed: set[str]
    """The tests that the runs before it had put in quarantine."""
    is_red: bool


def replay(home: Home, histories: dict[str, list[Run]], retrying: set[str]) -> Iterator[Build]:
    """The projects in `retrying` run a red build once more. It counts as red all the same."""
    suite = ScriptedSuite(home.root / "suite")
    exported = dict.fromkeys(histories, json.dumps({"version": 1, "tests": []}))
    for runs in zip(*histories.values(), strict=True):
        arrivals: list[Arrival] = []
        for project, run in zip(histories, runs, strict=True):
            listed = {test["test_name"] for test in json.loads(exported[project])["tests"]}
            for attempt in (run, run.retry()):
                tries, has_failed = suite.run(attempt, listed, exported[project])
                is_red = has_failed or bool(attempt.failed - listed)
                arrivals.append(
                    Arrival("r", attempt.report(tries), attempt.labels(project), "ingest")
                )
                if attempt is run:
                    yield Build(project, run, listed, is_red)
                if not (is_red and project in retrying):
                    break
        Intake(home).take_all(arrivals)
        publish(home)
        with connect(home.root) as database:
            for project in histories:
                rows = records(database, "from quarantined_tests where project = ?", [project])
                exported[project] = quarantine_file.as_text(rows, {})


def flips(histories: dict[str, list[Run]]) -> Counter[tuple[str, str]]:
    return Counter(
        (project, name)
        for project, runs in histories.items()
        for before, after in pairwise(run for run in runs if run.branch == "main")
        for name in before.failed ^ after.failed
    )


def accuracy(found: Tests, truth: Tests) -> tuple[float, float]:
    return len(found & truth) / max(len(found), 1), len(found & truth) / len(truth)


def figures(
    found: Tests, truth: Tests, histories: dict[str, list[Run]], builds: list[Build], retries: bool
) -> Iterator[Figure]:
    precision, recall = accuracy(found, truth)
    yield Figure("precision", precision, at_least=0.95, detail=f"{len(found)} found")
    yield Figure("recall", recall, at_least=0.9, detail=f"{len(truth)} flaky")
    counts = flips(histories)
    peers = {n: accuracy({t for t in counts if counts[t] >= n}, truth) for n in range(2, 30)}
    best = max(peers, key=lambda n: peers[n][0] * peers[n][1] / (sum(peers[n]) or 1))
    for name, value in zip(("precision", "recall"), peers[best], strict=True):
        yield Figure(f"{name} of {best} flips or more, the best such count", value)

    by_flakes = [b.is_red for b in builds if b.run.flaked and b.run.flaked == b.run.failed]
    detail = f"from {len(by_flakes)} to {sum(by_flakes)}"
    fall = 1 - sum(by_flakes) / len(by_flakes)
    name = "fall in builds that are red only by flakes"
    yield Figure(name, fall, at_least=0.85 if retries else 0.8, detail=detail)
    broken = [build for build in builds if build.run.broken]
    hidden, detail = sum(not b.is_red for b in broken), f"of {len(broken)} with a breakage"
    yield Figure("green builds in which a test was broken", hidden, 0, detail=detail)
    yield Figure("the same with no reruns", sum(b.run.failed <= b.listed for b in broken))
    sound = {(build.project, name) for build in builds for name in build.listed} - truth
    detail = f"after {sum(bool(build.run.cut_off) for build in builds)} incidents"
    yield Figure("sound tests that were ever in quarantine", len(sound), detail=detail)


def run(scratch: Path) -> Iterator[Figure]:
    home = Home.create(scratch / "home")
    teams = {
        team: {f"{team} {seed}": simulation.history(seed) for seed in SEEDS}
        for team in ("Retrying", "Never retrying")
    }
    histories = {name: runs for own in teams.values() for name, (_, runs) in own.items()}
    builds = list(replay(home, histories, set(teams["Retrying"])))
    with connect(home.root) as database:
        found = database.execute("select project, test_name from flaky_tests").fetchall()
    for team, own in teams.items():
        for figure in figures(
            {test for test in found if test[0] in own},
            {(project, name) for project, (names, _) in own.items() for name in names},
            {project: histories[project] for project in own},
            [build for build in builds if build.project in own],
            retries=team == "Retrying",
        ):
            yield replace(figure, name=f"{team}: {figure.name}")
