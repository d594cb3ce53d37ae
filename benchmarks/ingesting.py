"""What many small reports cost over one large one, and a million cases over parsing alone."""

import shutil
import sys
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from benchmarks import reports
from benchmarks.harness import Figure, in_turns, laptime, measure, ratio
from laptime.core.clock import midnight
from laptime.core.home import Home

REPEATS = 5
STARTED_AT = midnight(date(2026, 1, 1))

ITERPARSE = """
import sys
from xml.etree.ElementTree import iterparse
for _, element in iterparse(sys.argv[1]):
    if element.tag == "testcase":
        element.clear()
"""
LOAD = """
import sys
from laptime.core.home import Home
from laptime.warehouse.writer import open_writer
with open_writer(Home.find(sys.argv[1])) as writer:
    writer.load_all()
    assert sum(loaded.loaded_rows for loaded in writer.loads) == 1_000_000
"""


def run(scratch: Path) -> Iterator[Figure]:
    def new_home() -> Home:
        shutil.rmtree(scratch / "home", ignore_errors=True)
        return Home.create(scratch / "home")

    def ingest_and_load_s(turn: int) -> float:
        home = new_home()
        ingest_s = laptime(home, "ingest", million).seconds
        return ingest_s + measure([sys.executable, "-c", LOAD, home.root]).seconds

    tests = reports.suite(1_000_000)
    folder, whole, million = scratch / "many", scratch / "whole.xml", scratch / "million.xml"
    folder.mkdir()
    for number in range(1000):
        part = tests[200 * number : 200 * (number + 1)]
        (folder / f"{number}.xml").write_bytes(reports.report(part, STARTED_AT))
    whole.write_bytes(reports.report(tests[:200_000], STARTED_AT))
    million.write_bytes(reports.report(tests, STARTED_AT))

    many_s, one_s = in_turns(
        REPEATS,
        lambda _: laptime(new_home(), "ingest", folder).cpu_s,
        lambda _: laptime(new_home(), "ingest", whole).cpu_s,
    )
    name = "Ingesting 1,000 reports of 200 cases, over one of them all, in CPU time"
    yield ratio(name, many_s, one_s, 2)

    ours_s, peer_s = in_turns(
        REPEATS,
        ingest_and_load_s,
        lambda _: measure([sys.executable, "-c", ITERPARSE, million]).seconds,
    )
    yield ratio("Ingesting and loading a million cases, over iterparse", ours_s, peer_s, 4)
