"""The whole product on 90 and on 900 PyTorch-sized days."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.harness import ROOT, Figure, Usage, best_of, in_turns, laptime, measure, ratio
from benchmarks.history import write_days
from laptime.core.home import Home
from laptime.demo.real_samples import PLANS
from laptime.warehouse.published import connect

USUAL, LARGE = 90, 900
REPEATS = 5
QUESTIONS = ROOT / "docs/questions.md"
SCANS_EVERYTHING = "This reads all of history."


def add(home: Home, days: Sequence[Path]) -> Usage:
    """Ingest these days and run, as a user would."""
    steps = [
        laptime(home, "ingest", *(day / project for day in days), "--project", project)
        for project in ("pytorch", "akg")
    ]
    steps.append(laptime(home, "run"))
    return Usage(
        sum(step.seconds for step in steps),
        max(step.peak_gb for step in steps),
        sum(step.cpu_s for step in steps),
    )


def gigabytes(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*")) / 1e9


def query_s(home: Home, sql: str, turn: int) -> float:
    with connect(home.root) as database:
        return best_of(1, lambda: database.execute(sql).fetchall())


def questions(usual: Home, large: Home) -> Iterator[Figure]:
    for section in QUESTIONS.read_text().split("\n## ")[1:]:
        [sql] = re.findall(r"```sql\n(.*?)```", section, re.DOTALL)
        large_s, usual_s = in_turns(9, partial(query_s, large, sql), partial(query_s, usual, sql))
        bound = None if SCANS_EVERYTHING in section else 3
        yield ratio(f"{section.splitlines()[0]} 900 over 90", large_s, usual_s, bound)


def commands(home: Home) -> Iterator[Figure]:
    for arguments in (["query", "from shard_weights limit 10"], ["status"], ["regressions"]):
        ours_s, peer_s = in_turns(
            9,
            lambda _, arguments=arguments: laptime(home, *arguments).seconds,
            lambda _: measure([sys.executable, "-c", "import duckdb"]).seconds,
        )
        yield ratio(f"laptime {arguments[0]} at 900 days, over importing duckdb", ours_s, peer_s, 4)


def run(scratch: Path) -> Iterator[Figure]:
    days = write_days(scratch / "days", LARGE + REPEATS)
    usual, large = Home.create(scratch / "usual"), Home.create(scratch / "large")
    for home in (usual, large):
        home.settings_file.write_text(PLANS)
    # One day of the 900 is held back, to arrive late.
    late = days.pop(LARGE // 2)

    short, long = add(usual, days[:USUAL]), add(large, days[: LARGE - 1])
    yield ratio("Backfill, 900 days over 90", long.seconds, short.seconds, 11)
    yield Figure("GB of memory to backfill 900 days", long.peak_gb, 4)

    large_s, usual_s = in_turns(
        REPEATS,
        lambda turn: add(large, [days[LARGE - 1 + turn]]).seconds,
        lambda turn: add(usual, [days[USUAL + turn]]).seconds,
    )
    yield ratio("Adding a day, at 900 days over at 90", large_s, usual_s, 1.5)
    yield ratio(
        "Adding a day that is 450 late, over a new one", add(large, [late]).seconds, large_s
    )

    sizes = f"{gigabytes(large.root):.2f} GB, of which {gigabytes(large.archive):.2f} is archive"
    yield Figure(
        "Disk, 900 days over 90", gigabytes(large.root) / gigabytes(usual.root), detail=sizes
    )
    yield from commands(large)
    yield from questions(usual, large)
