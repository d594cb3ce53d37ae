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
from tests.support import ROOT, build, day, ingest, junit, raw_rows, rows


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


def test_clickhouse_reads_the_rows_in_place(new_home, engines_python):
    home = new_home()
    # The second day's are gathered, but for those of the other project.
    for number, count, project in (
        (0, 1, "default"),
        (1, 10, "default"),
        (2, 1, "default"),
        (1, 1, "x"),
    ):
        for name in range(count):
            report = junit(("tests.test_a", f"t{name}", 1, "<failure/>"), ("tests.test_b", "t", 1))
            ingest(home, report, date=day(number), job=f"job-{name % 2}", project=project)
    build(home)
    assert len(list(home.archive.glob("rows/test_cases/*"))) == 4

    [query] = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/outgrowing.md").read_text(), re.DOTALL)
    answer = subprocess.run(
        [engines_python, "-m", "chdb", query, "CSV"], cwd=home.root, capture_output=True, text=True
    )
    assert sorted(csv.reader(answer.stdout.splitlines())) == [
        [job, "tests/test_a.py", "5"] for job in ("job-0", "job-1")
    ], answer.stderr
