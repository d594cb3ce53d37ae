"""Flaky tests and the quarantine, on simulated histories that are replayed run by run."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from benchmarks import simulation
from benchmarks.harness import Figure
from benchmarks.simulation import Run
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.exports.lists import list_files
from laptime.gates.absences import Absences
from laptime.gates.check import check
from laptime.gates.quarantine_file import read_summary
from laptime.gates.run.candidate import from_readings
from laptime.intake.arrivals import Arrival
from laptime.intake.door import Intake
from laptime.intake.preview import read_each
from laptime.warehouse import dbt
from laptime.warehouse.published import connect
from laptime.warehouse.writer import open_writer

SEEDS = range(100, 130)

Tests = set[tuple[str, str]]


def publish(home: Home) -> None:
    """From dbt's compiled SQL, which spares each of a hundred runs dbt's start."""
    with open_writer(home) as writer:
        writer.load_all()
        stale = writer.stale_models()
        if not writer.has_published():
            writer.prepare_build()
            writer.databases.release()
            dbt.invoke(home, ["compile", "--exclude", "test_type:unit"])
        writer.build_in_process(stale)
        writer.publish()


def replay(
    home: Home, histories: dict[str, list[Run]], retrying: set[str]
) -> Iterator[tuple[str, Run, bool]]:
    """Whether each build is red, under the quarantine that the runs before it exported.

    The projects in `retrying` run a red build once more. It counts as red all the same.
    """
    report, quarantine = home.root / "report.xml", home.root / "quarantine.json"
    exported = dict.fromkeys(histories, json.dumps({"version": 1, "tests": []}))
    for runs in zip(*histories.values(), strict=True):
        arrivals: list[Arrival] = []
        for project, run in zip(histories, runs, strict=True):
            report.write_bytes(run.report())
            quarantine.write_text(exported[project])
            results = from_readings(read_each([report], Labels()), Labels())
            is_red = not check(results, read_summary(quarantine), Absences(), None).passes()
            yield project, run, is_red
            attempts = [run, run.retry()] if is_red and project in retrying else [run]
            arrivals += (Arrival("r", a.report(), a.labels(project), "ingest") for a in attempts)
        Intake(home).take_all(arrivals)
        publish(home)
        with connect(home.root) as database:
            for project in histories:
                exported[project] = list_files(database, project).get(
                    "quarantine.json", exported[project]
                )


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
    found: Tests, truth: Tests, histories: dict[str, list[Run]], builds: list[tuple[str, Run, bool]]
) -> Iterator[Figure]:
    precision, recall = accuracy(found, truth)
    yield Figure("precision", precision, at_least=0.95, detail=f"{len(found)} found")
    yield Figure("recall", recall, at_least=0.9, detail=f"{len(truth)} flaky")
    counts = flips(histories)
    peers = {n: accuracy({t for t in counts if counts[t] >= n}, truth) for n in range(2, 30)}
    best = max(peers, key=lambda n: peers[n][0] * peers[n][1] / (sum(peers[n]) or 1))
    for name, value in zip(("precision", "recall"), peers[best], strict=True):
        yield Figure(f"{name} of {best} flips or more, the best such count", value)

    by_flakes = [is_red for _, run, is_red in builds if run.flaked and run.flaked == run.failed]
    detail = f"from {len(by_flakes)} to {sum(by_flakes)}"
    fall = 1 - sum(by_flakes) / len(by_flakes)
    yield Figure("fall in builds that are red only by flakes", fall, at_least=0.8, detail=detail)
    broken = [(project, run, is_red) for project, run, is_red in builds if run.broken]
    hidden = [
        all((project, name) in truth for name in run.broken)
        for project, run, is_red in broken
        if not is_red
    ]
    detail = f"of {len(broken)} with a breakage"
    yield Figure("green builds in which only flaky tests were broken", sum(hidden), detail=detail)
    yield Figure("green builds in which another test was broken", hidden.count(False), 0)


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
            [build for build in builds if build[0] in own],
        ):
            yield replace(figure, name=f"{team}: {figure.name}")
