"""The detector on histories with no steps added: what it finds, and how much of that is real."""

import csv
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median

import altair as alt
import duckdb

from benchmarks import charts
from benchmarks.detection import PEERS, Change, is_near, run_peers
from benchmarks.harness import Figure, build, corpus, ingest, peer_python
from laptime.core.home import Home
from laptime.core.labels import Labels

FILES = {"metal": "metal-jl.data.js.gz", "numpy": "numpy-i7.csv.gz"}
LABELS = Path(__file__).with_name("finding_labels.csv")
PICTURE = Path(tempfile.gettempdir(), "laptime-drawn-findings.png")
DRAWN, PLOTTED_RUNS = 25, 50

SIDE_RUNS, NEAREST, MEDIANS, STEADY_RUN, FOUND_WITHIN = 8, 1.10, 1.15, 0.03, 3

POINTS = """
    create temp table points as
    select
        project, series_id::varchar as series, run_key, run_name, value,
        row_number() over (partition by series_id order by points.run_number) - 1 as run
    from intermediate.int_kernel_points as points
    join intermediate.int_kernel_runs using (run_hash, run_key)
"""
HISTORIES = """
    select series, list(run_key order by run), list(value order by run)
    from points where project = ? group by all
"""
CHANGES = """
    select series, run, direction = 'slower' from draft.marts.kernel_changes as changes
    join points on series = series_id::varchar and run_name = run_id
    where changes.project = ?
"""
# A finding is shown by the change that it is named after. A shift that got faster is no alert.
FINDINGS = """
    select findings.project, concat_ws(' ', members.name, place), members.run_id, findings.state,
        series, run
    from draft.marts.findings
    left join draft.marts.finding_members as members using (finding_id, name, change)
    left join points on series = series_id::varchar and run_name = members.run_id
    where findings.confidence = 'confirmed' and findings.state != 'improved'
    qualify row_number() over (partition by finding_id order by series) = 1
    order by all
"""


def plain_steps(histories: list[tuple[str, list[int], list[float]]]) -> list[Change]:
    """Steps that nobody could dispute, in runs in which the median series stood still."""
    moves = defaultdict(list)
    for _, runs, values in histories:
        for run, (old, new) in zip(runs[1:], pairwise(values), strict=True):
            moves[run].append(new / old)
    steady = {run for run, ratios in moves.items() if abs(median(ratios) - 1) < STEADY_RUN}
    steps = {}
    for series, runs, values in histories:
        for at in range(SIDE_RUNS, len(values) - SIDE_RUNS + 1):
            before, after = values[at - SIDE_RUNS : at], values[at : at + SIDE_RUNS]
            low, high = sorted((before, after), key=median)
            is_apart = min(high) >= NEAREST * max(low) and median(high) >= MEDIANS * median(low)
            if is_apart and runs[at] in steady:
                steps[series, at] = high is after
    return [(series, at, up) for (series, at), up in steps.items() if (series, at - 1) not in steps]


def found_share(scratch: Path, database: duckdb.DuckDBPyConnection) -> Iterator[Figure]:
    python = peer_python(scratch, *PEERS)
    counts: dict[str, dict[str, tuple[int, int, int]]] = defaultdict(dict)
    for project in FILES:
        histories = database.execute(HISTORIES, [project]).fetchall()
        steps = plain_steps(histories)
        peers = run_peers(python, {series: values for series, _, values in histories})
        found = {peer: result["found"] for peer, result in peers.items()}
        for who, changes in {
            "laptime": database.execute(CHANGES, [project]).fetchall(),
            **found,
        }.items():
            hits = sum(is_near(step, changes, FOUND_WITHIN) for step in steps)
            counts[who][project] = (hits, len(steps), len(changes))
    for who, projects in counts.items():
        hits, total, _ = map(sum, zip(*projects.values(), strict=True))
        yield Figure(
            f"Share of plain steps found, {who}",
            hits / total,
            at_least=0.98 if who == "laptime" else None,
            detail="; ".join(
                f"{name} {hit} of {plain}, among {every} changes"
                for name, (hit, plain, every) in projects.items()
            ),
        )


def real_count(database: duckdb.DuckDBPyConnection) -> Figure:
    """Plots a draw of findings. One that the file of labels lacks does not count as real."""
    findings = database.execute(FINDINGS).fetchall()
    drawn = random.Random(0).sample(findings, DRAWN)
    plots = []
    for _, name, run_id, state, series, run in drawn:
        sql = "select value from points where series = ? and abs(run - ?) <= ? order by run"
        values = [
            value for (value,) in database.execute(sql, [series, run, PLOTTED_RUNS]).fetchall()
        ]
        title = f"{name[-40:]}, {run_id[:10]}, {state}"
        plots.append(charts.history(title, values, [(min(run, PLOTTED_RUNS), charts.WORSE)]))
    alt.concat(*plots, columns=4).save(PICTURE)
    with LABELS.open(newline="") as file:
        labels = {tuple(row[:3]): row[3] for row in csv.reader(file)}
    verdicts = [labels.get(finding[:3]) for finding in drawn]
    return Figure(
        f"Real findings among {DRAWN} drawn from {len(findings)}, model-labelled",
        verdicts.count("real"),
        at_least=23,
        detail=f"{verdicts.count(None)} have no label. They are plotted in {PICTURE}",
    )


def run(scratch: Path) -> Iterator[Figure]:
    home = Home.create(scratch / "home")
    for project, name in FILES.items():
        content = corpus(f"benchmark-history/{name}").read_bytes()
        ingest(home, name, content, Labels(project=project))
    build(home, "+findings +finding_members +kernel_changes")
    with duckdb.connect(home.work_database) as database:
        database.execute(f"attach '{home.draft_database}' as draft")
        database.execute(POINTS)
        yield from found_share(scratch, database)
        yield real_count(database)
