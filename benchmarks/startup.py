"""What runs on the samples cost: a first one, a small one, one with nothing new, and an `ack`."""

import shutil
import time
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from benchmarks import reports
from benchmarks.harness import Figure, Usage, in_turns, laptime, ratio, release
from laptime.core.clock import midnight
from laptime.core.home import Home
from laptime.demo.real_samples import ingest_samples
from laptime.warehouse.build import project
from laptime.warehouse.published import connect
from laptime.warehouse.writer import open_writer
from tests.in_process import call_dbt

RELEASE = "4c54b2c"
REPEATS, SMALL_REPEATS, QUICK_REPEATS = 3, 5, 7

Command = Callable[..., Usage]


def bare_dbt_build_s(home: Home) -> float:
    """On raw tables that are already loaded, and without the unit tests that a run leaves out."""
    with open_writer(home) as writer:
        writer.load_all()
        start = time.perf_counter()
        call_dbt(writer, "build", "--exclude-resource-type", "unit_test")
        return time.perf_counter() - start


def small_run_s(command: Command, home: Home, turn: int) -> float:
    path = home.root.parent / "small.xml"
    started_at = midnight(date(2026, 1, 1)) + timedelta(days=turn)
    path.write_bytes(reports.report(reports.suite(200), started_at))
    command(home, "ingest", path)
    return command(home, "run").seconds


def ack_cpu_s(command: Command, home: Home, turn: int) -> float:
    with connect(home.root) as database:
        [(id,)] = database.execute(
            "select min(finding_id) from findings where state = 'open'"
        ).fetchall()
    usage = command(home, "ack", id)
    with connect(home.root) as database:
        states = database.execute("select state from findings where finding_id = ?", [id])
        assert states.fetchall() == [("acknowledged",)]
    return usage.cpu_s


def over_status(
    name: str, command: Command, home: Home, repeats: int, is_ours: bool
) -> Iterator[Figure]:
    status_s, idle_s, ack_s = in_turns(
        repeats,
        lambda _: command(home, "status").cpu_s,
        lambda _: command(home, "run").cpu_s,
        partial(ack_cpu_s, command, home),
    )
    yield ratio(
        f"{name}: CPU of a run with nothing new, over status",
        idle_s,
        status_s,
        3 if is_ours else None,
    )
    yield ratio(f"{name}: CPU of ack, over status", ack_s, status_s, 5 if is_ours else None)


def run(scratch: Path) -> Iterator[Figure]:
    template = Home.create(scratch / "template")
    ingest_samples(template)
    project.prepare(template)

    def copy(name: str) -> Home:
        return Home(shutil.copytree(template.root, scratch / name, symlinks=True))

    bare_s, first_s = in_turns(
        REPEATS,
        lambda turn: bare_dbt_build_s(copy(f"bare-{turn}")),
        lambda turn: laptime(copy(f"ours-{turn}"), "run").seconds,
    )
    yield ratio("A first run on the samples, over a bare dbt build", first_s, bare_s, 2)

    ours, theirs, old_laptime = (
        Home(scratch / "new"),
        Home(scratch / "old"),
        release(scratch, RELEASE),
    )
    laptime(ours, "demo")
    old_laptime(theirs, "demo")
    ours_s, theirs_s = in_turns(
        SMALL_REPEATS,
        partial(small_run_s, laptime, ours),
        partial(small_run_s, old_laptime, theirs),
    )
    yield ratio(f"A run that adds one small report, over {RELEASE}", ours_s, theirs_s, 1.3)
    yield from over_status("laptime", laptime, ours, QUICK_REPEATS, is_ours=True)
    yield from over_status(RELEASE, old_laptime, theirs, 2, is_ours=False)
