"""The real dbt models on series with known steps: accuracy, speed, and a replay run by run."""

import json
import os
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from benchmarks.harness import Figure, best_of, build, corpus, ingest, peer_python
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.warehouse.build import project

TARGETS = {"plain": 0.97, "shifted": 0.96}
MODELS = (
    "device_runs",
    "runs",
    "devices",
    "series",
    "points",
    "histories",
    "shifts",
    "levels",
    "changes",
    "placed_changes",
)
TIMINGS = "intermediate.int_kernel_timings"
PEERS = ("asv==0.6.6", "apache-otava==0.8.0")
TOLERANCE = 5
REPLAY_FROM = 20
# Planning the SQL is a fixed cost that 428 series do not spread, so speed is taken on ten copies.
TILES = 10
TILED = f"""
    select everything.* replace (series_id + tile as series_id, kernel || tile as kernel)
    from everything, range({TILES}) as tiles (tile)
"""

Change = tuple[str, int, bool]
"""A kernel, its first run at the new level, and whether it got slower."""


def f1(found: Iterable[Change], labels: list[Change]) -> float:
    unmatched = defaultdict(list)
    for kernel, run, is_slower in labels:
        unmatched[kernel, is_slower].append(run)
    hits = total = 0
    for kernel, run, is_slower in found:
        total += 1
        runs = unmatched[kernel, is_slower]
        if near := [other for other in runs if abs(other - run) <= TOLERANCE]:
            runs.remove(min(near, key=lambda other: abs(other - run)))
            hits += 1
    return 2 * hits / (total + len(labels))


class Detector:
    """The SQL that dbt compiled, from `int_kernel_timings` to `kernel_changes`."""

    def __init__(self, scratch: Path, name: str) -> None:
        home = Home.create(scratch / name)
        ingest(home, name, corpus(f"steps/{name}.csv.gz").read_bytes(), Labels())
        build(home, "+kernel_changes")
        compiled = project.prepare(home).target / "compiled"
        names = [
            *(f"intermediate.int_kernel_{model}" for model in MODELS),
            "draft.marts.kernel_changes",
        ]
        self.sql = {
            n: next(compiled.rglob(f"{n.rpartition('.')[2]}.sql")).read_text() for n in names
        }
        self.database = duckdb.connect(home.work_database, config={"threads": 1})
        self.database.execute(f"attach '{home.draft_database}' as draft")
        self.database.execute(f"create temp table everything as from {TIMINGS}")

    def show(self, select: str) -> None:
        self.database.execute(f"create or replace table {TIMINGS} as {select}")

    def detect(self) -> None:
        for name, sql in self.sql.items():
            self.database.execute(f"create or replace table {name} as {sql}")

    def changes(self) -> list[tuple[str, int, bool, str, str]]:
        columns = "kernel, run_id[2:]::int, direction = 'slower', confidence, change_id"
        return self.database.execute(f"select {columns} from draft.marts.kernel_changes").fetchall()


def replay(detector: Detector, labels: list[Change]) -> Iterator[Figure]:
    """An alert is a slowdown that is confirmed for the first time, as for a notification."""
    alerts: list[Change] = []
    first_ids: set[str] = set()
    suspicions: set[Change] = set()
    for last in range(REPLAY_FROM - 1, 120):
        detector.show(f"from everything where run_id[2:]::int <= {last}")
        detector.detect()
        for kernel, run, is_slower, confidence, change_id in detector.changes():
            if is_slower and confidence == "suspected":
                suspicions.add((kernel, run, True))
            elif is_slower and not is_near((kernel, run, True), alerts, 2):
                alerts.append((kernel, run, True))
                first_ids.add(change_id)
    series_runs = 428 * (120 - REPLAY_FROM)
    for name, raised in (("confirmed", alerts), ("suspected", suspicions)):
        false = [a for a in raised if a[1] >= REPLAY_FROM and not is_near(a, labels, TOLERANCE)]
        yield Figure(f"False {name} alerts per 1,000 series-runs", 1000 * len(false) / series_runs)
    final = [
        id
        for *_, is_slower, confidence, id in detector.changes()
        if is_slower and confidence == "confirmed"
    ]
    yield Figure(
        "Share of ids unchanged since first confirmed", len(first_ids & {*final}) / len(final)
    )

    # A step of 20% at run 60, in each quiet series that has no step of its own.
    stepped = {kernel for kernel, *_ in labels}
    noise = """
        select kernel from everything join intermediate.int_kernel_levels using (series_id)
        where noise < 0.02
    """
    quiet = {kernel for (kernel,) in detector.database.execute(noise).fetchall()} - stepped
    # A third of them, or it would be a shift of the whole run.
    chosen = sorted(quiet)[: 428 // 3]
    factor = f"if(run_id >= 'r060' and kernel in {chosen}, 1.2, 1)"
    for last, wanted in ((60, "suspected"), (62, "confirmed")):
        scaled = f"select * replace (mean_us * {factor} as mean_us) from everything"
        detector.show(f"{scaled} where run_id <= 'r0{last}'")
        detector.detect()
        hits = {
            k for k, run, slower, c, _ in detector.changes() if slower and run == 60 and c == wanted
        }
        name = f"Share of 20% steps {wanted} after {last - 59} of their runs"
        yield Figure(
            name, len(hits & {*chosen}) / len(chosen), detail=f"{len(chosen)} quiet series"
        )


def is_near(change: Change, others: Iterable[Change], runs: int) -> bool:
    return any(
        o[0] == change[0] and o[2] == change[2] and abs(o[1] - change[1]) <= runs for o in others
    )


def run_peers(python: Path, series: dict[str, list[float]]) -> dict[str, dict[str, Any]]:
    """For each peer, what it `found` and in how many `seconds`."""
    answer = subprocess.run(
        [python, Path(__file__).with_name("detection_peers.py")],
        input=json.dumps(series),
        env={**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads(answer.stdout)


def run(scratch: Path) -> Iterator[Figure]:
    steps = pl.read_csv(corpus("steps/labels.csv")).rows()
    labels = [(kernel, int(run_id[1:]), ratio > 1) for _, kernel, run_id, ratio in steps]
    python = peer_python(scratch, *PEERS)
    for name, target in TARGETS.items():
        detector = Detector(scratch, name)
        yield Figure(
            f"F1 on {name}, laptime",
            f1((c[:3] for c in detector.changes()), labels),
            at_least=target,
        )

        table = pl.read_csv(corpus(f"steps/{name}.csv.gz")).sort("run_id")
        series = dict(table.group_by("kernel").agg("mean_us").rows())
        peers = run_peers(python, series)
        for peer, result in peers.items():
            yield Figure(f"F1 on {name}, {peer}", f1(result["found"], labels))

        alone_s = best_of(5, detector.detect)
        detector.show(TILED)
        ours_s = best_of(5, detector.detect) / TILES
        rates = {
            "laptime": ours_s,
            "laptime on one copy": alone_s,
            **{peer: result["seconds"] for peer, result in peers.items()},
        }
        detail = ", ".join(
            f"{who} {len(series) / seconds:,.0f} a second" for who, seconds in rates.items()
        )
        peer_s = min(result["seconds"] for result in peers.values())
        yield Figure(
            f"Speed on {name}, over the faster peer", peer_s / ours_s, at_least=10, detail=detail
        )
        if name == "plain":
            yield from replay(detector, labels)
