"""A file is parsed once. Loading reads its stored rows, unless those will not do."""

import csv
import json
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from laptime.archive.loads import Archive
from laptime.archive.refusals import Refusals
from laptime.core.schemas import TABLES
from laptime.formats import pool, registry
from laptime.warehouse.writer import open_writer
from tests.formats.examples import DOCUMENTS
from tests.support import ROOT, build, day, ingest, junit, kernel_csv, raw_rows, rows


@pytest.fixture
def parsed(monkeypatch):
    """The names of the files that have been parsed."""
    names, read_here = [], pool.read_here

    def spy(tasks):
        names.extend(task.name for task in tasks)
        return read_here(tasks)

    monkeypatch.setattr(pool, "read_here", spy)
    return names


def reload(home):
    with open_writer(home, from_scratch=True) as writer:
        writer.load_all()
        return {name: raw_rows(writer, name) for name in TABLES}


def test_a_file_is_parsed_again_only_if_its_rows_are_lost_or_outdated(home, parsed, monkeypatch):
    sweep = ingest(home, DOCUMENTS["flaggems-stdout"], "sweep")
    report = ingest(home, DOCUMENTS["junit"], "report")
    counts = reload(home)
    assert len(sweep.row_counts) == 3
    assert {
        name: count for name, count in counts.items() if count
    } == sweep.row_counts | report.row_counts
    assert parsed == ["sweep", "report"]

    def parsed_to_reload():
        parsed.clear()
        assert reload(home) == counts
        return sorted(parsed)

    stored = Archive(home).rows
    path = stored.path("test_cases", report.load_id)
    path.write_bytes(path.read_bytes().replace(b"default", b"defaulx", 1))
    assert parsed_to_reload() == ["report"]
    monkeypatch.setitem(registry.FORMATS, "junit", replace(registry.FORMATS["junit"], version=99))
    assert parsed_to_reload() == ["report"]
    shutil.rmtree(stored.folder)
    assert parsed_to_reload() == ["report", "sweep"]
    assert parsed_to_reload() == []


def test_forgetting_a_load_removes_its_rows(home):
    archive = Archive(home)
    archive.remove(ingest(home, DOCUMENTS["flaggems-stdout"]).load_id)
    assert not list(archive.rows.folder.glob("*/*"))


def test_what_cannot_be_loaded_is_set_aside_and_the_rest_is_published(new_home):
    home = new_home()
    archive = Archive(home)
    ingest(home, junit(("C", "t", 1)), "good.xml", project="other")

    def stored_as(name, **changes):
        """As an earlier release let it in."""
        load = ingest(home, junit(("C", name, 1)), name)
        path = archive.record_path(load.load_id)
        path.write_text(json.dumps(json.loads(path.read_text()) | changes))
        archive.rows.remove(load.load_id)

    stored_as("format", format="gone")
    stored_as("record", warnings="no list")
    build(home)
    reasons = dict(rows(home, "select file_name, message from loads where status = 'refused'"))
    assert "no format 'gone'" in reasons["format"]
    assert [text for name, text in reasons.items() if name != "format" and "damaged" in text]
    assert rows(home, "select project, job from test_case_results order by all") == [
        ("other", "default")
    ]
    with open_writer(home) as writer:
        assert writer.pending_tables() == set()
    assert len(Refusals(home).all()) == 2
    assert len(archive.ids()) == 3


def test_clickhouse_reads_the_rows_in_place_and_gets_the_marts_file_times(new_home, engines_python):
    home = new_home()
    a, b, fail, skip = "tests.test_a", "tests.test_b.TestB", "<failure/>", "<skipped/>"
    for number in range(2):
        labels = {"date": day(number), "job": "linux"}
        ingest(home, junit((a, "x", 1, fail), (a, "x", 2), (b, "y", 0.5 + number)), **labels)
        ingest(home, junit((a, "x", 4), (b, "y", 9, fail), (b, "z", 0.25, skip)), **labels)
    ingest(home, junit(("a.T", "t", 1), ("a.T", "t", 2), suite="java"), project="java")
    ingest(home, kernel_csv({"k": [1]}))
    build(home)

    [query] = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/outgrowing.md").read_text(), re.DOTALL)
    answer = subprocess.run(
        [engines_python, "-m", "chdb", query, "CSV"], cwd=home.root, capture_output=True, text=True
    )
    theirs = [(*key, float(seconds)) for *key, seconds in csv.reader(answer.stdout.splitlines())]
    ours = "select project, snapshot_date::varchar, job, config, test_file, duration_s"
    assert sorted(theirs) == rows(home, f"{ours} from test_file_timings order by all"), (
        answer.stderr
    )
    assert len(theirs) == 5
