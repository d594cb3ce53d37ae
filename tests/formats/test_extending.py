"""Formats from other packages, which real commands find by their entry points."""

import os
import re
import shutil
from datetime import datetime

import pytest

from laptime.archive.loads import Archive
from laptime.archive.refusals import Refusals
from laptime.core.errors import BadInput
from laptime.core.labels import Labels
from laptime.extending import Reader
from laptime.formats import reading
from laptime.formats.installed_rows import as_format
from laptime.formats.parsing.document import Document
from tests.support import ROOT, day, kernel_csv, laptime, rows
from tests.test_packaging import unpacked_wheel

PAGE = (ROOT / "docs/extending-formats.md").read_text()
EXAMPLE = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL))
TIMES = "select kernel, run_at, mean_us from kernel_timings order by kernel"
AT = datetime.fromisoformat("2026-03-25T09:30")


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The manual's example, built as a wheel and put on the path of commands."""
    project = tmp_path / "package"
    project.mkdir()
    (project / "pyproject.toml").write_text(EXAMPLE["toml"])
    (project / "laptime_stopwatch.py").write_text(EXAMPLE["python"])
    (tmp_path / "bench.log").write_text(EXAMPLE["text"])
    site = unpacked_wheel(project, tmp_path / "wheel")
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    return site


def install(site, package, format, code):
    (site / f"{package}.py").write_text(f"from laptime.extending import Reader\n{code}")
    (info := site / f"{package}-1.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: {package}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[laptime.formats]\n{format} = {package}:READER\n")


def reader(recognises="True", read="[{'kernel': 'k', 'mean_us': 1}]", table="kernel_timings"):
    functions = f"recognises=lambda head: {recognises}, read=lambda text: {read}"
    return f"READER = Reader(table={table!r}, {functions})"


def test_a_new_version_reads_again_and_the_rows_outlive_the_package(home, site):
    assert "stopwatch, 2 rows" in laptime(home, "ingest", "bench.log", fresh=True).stdout
    laptime(home, "run", fresh=True)
    module = site / "laptime_stopwatch.py"
    module.write_text(EXAMPLE["python"].replace("1000", "10").replace("version=1", "version=2"))
    laptime(home, "run", fresh=True)
    assert rows(home, TIMES) == [("matmul", AT, 15), ("softmax", AT, 0.12)]
    shutil.rmtree(site)
    laptime(home, "rebuild", fresh=True)
    assert rows(home, TIMES) == [("matmul", AT, 15), ("softmax", AT, 0.12)]


def test_it_works_in_the_pool_of_readers(home, site, tmp_path):
    (folder := tmp_path / "many").mkdir()
    for number in range(210):
        (folder / f"{number}.log").write_text(f"{EXAMPLE['text']}k{number} 1 ms")
    (folder / "bad.log").write_text(f"{EXAMPLE['text']}nonsense")
    install(site, "crashes", "a", "import gone")
    done = laptime(home, "ingest", folder, fresh=True, status=1)
    assert "line 4: expected a kernel and its time in ms" in done.stderr
    assert done.stderr.count("a of crashes is not used") == 1
    assert len(Archive(home).ids()) == 210


def test_it_can_be_named_and_may_take_what_looks_like_bad_json(home, site, tmp_path):
    install(site, "lines", "jsonl", reader(recognises="head.startswith('{')"))
    (tmp_path / "a.jsonl").write_text('{"a": 1}\n{"a": 2}\n')
    (tmp_path / "untitled").write_text(EXAMPLE["text"].replace("stopwatch", ""))
    assert "jsonl, 1 row" in laptime(home, "ingest", "a.jsonl", fresh=True).stdout
    done = laptime(home, "ingest", "untitled", "--format", "stopwatch", fresh=True)
    assert "stopwatch, 2 rows" in done.stdout


def test_a_broken_package_harms_only_itself(home, site, tmp_path):
    install(site, "crashes", "a", "import gone")
    install(site, "exits", "b", "raise SystemExit(3)")
    install(site, "odd", "c", "READER = 1")
    install(site, "misplaced", "d", reader(table="loads"))
    install(site, "blind", "e", reader(recognises="1 / 0"))
    install(site, "one", "twin", reader())
    install(site, "two", "twin", reader())
    install(site, "usurper", "kernel-csv", reader())
    (tmp_path / "times.csv").write_text(kernel_csv({"k": [1, 2, 3]}))
    (tmp_path / "other").write_text("something else")
    done = laptime(home, "ingest", "times.csv", "bench.log", "other", fresh=True, status=1)
    assert "kernel-csv, 3 rows" in done.stdout and "stopwatch, 2 rows" in done.stdout
    [refusal] = Refusals(home).all()
    for cause in (
        "a of crashes is not used: it cannot be imported (ModuleNotFoundError",
        "b of exits is not used: it cannot be imported (SystemExit",
        "odd:READER is not a laptime.extending.Reader",
        "d of misplaced is not used: its table must be one of",
        "the e reader of blind failed to look at it (ZeroDivisionError",
        "twin of one and two is not used: each has that name",
        "kernel-csv of usurper is not used: laptime has a format of that name",
    ):
        assert cause in refusal.reason and cause in done.stderr
    done = laptime(home, "ingest", "other", "--format", "a", fresh=True, status=2)
    assert "gone" in done.stderr


def read(table, *given):
    format = as_format("x", "p", Reader(table=table, recognises=bool, read=lambda text: given))
    return reading.read(Document("file", b"text", Labels()), format, day(0))


def test_tests_and_metrics_need_only_the_columns_that_the_manual_names():
    case = {"test_file": "a.py", "test_name": "t", "outcome": "failed"}
    found = read("test_cases", case, {**case, "run_at": AT}, {**case, "outcome": "meh"})
    assert (found.measured_at, len(next(iter(found.frames.values())))) == (AT, 2)
    assert "outcome is 'meh'" in found.warnings[0]
    found = read("measurements", {"kernel": "k", "metric": "m", "value": 2, "better": "lower"})
    assert [frame["value"].to_list() for frame in found.frames.values()] == [[2]]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"mean_ms": 1}, "the x reader of p gave the column 'mean_ms'. Choose from kernel, "),
        ({"mean_us": "1,5"}, "row 1: the x reader of p gave '1,5' for mean_us, which takes float"),
        ({"run_at": 1774431000}, "for run_at, which takes datetime"),
        (None, r"the x reader of p failed \(TypeError"),
    ],
)
def test_a_faulty_reader_is_named(row, cause):
    with pytest.raises(BadInput, match=cause):
        read("kernel_timings", row)
