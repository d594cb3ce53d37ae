"""Any table, by naming its columns."""

import os
import shlex

import pytest

from laptime.archive.loads import Archive
from laptime.core.schemas import MEASUREMENTS
from laptime.core.settings.sources import Source
from laptime.intake.sources.pull import pull_all
from tests.support import build, frame, laptime, read, refusal, rows, warnings

TABLE = "Nightly\n\nOp;M;N;Latenz (ms);Speicher MB;Notiz\nadd;1;2;1,5;10;ok\nadd;3;4;2,5;20;\n"
NAMED = (("kernel", "op"), ("mean_us", "Latenz (ms)"))


def test_columns_are_named_and_the_rest_are_kept_or_told_of():
    pairs = (*NAMED, ("shape", "M"), ("shape", "N"))
    assert frame(TABLE, map=pairs).select("kernel", "shape", "mean_us").rows() == [
        ("add", "M=1 N=2", 1500),
        ("add", "M=3 N=4", 2500),
    ]
    assert read(TABLE, map=pairs).frames[MEASUREMENTS]["value"].to_list() == [10, 20]
    assert "the column 'Notiz' is left out" in warnings(TABLE, map=pairs)
    assert "the columns 'M', 'N', 'Notiz' are left out" in warnings(TABLE, map=NAMED)


@pytest.mark.parametrize(
    ("field", "column", "unit", "mean_us"),
    [
        ("mean_us", "t", None, 2),
        ("mean_ms", "t", None, 2000),
        ("mean_us", "t", "s", 2e6),
        ("mean", "t_ns", "s", 0.002),
    ],
)
def test_a_unit_is_the_headers_then_the_options_then_the_fields(field, column, unit, mean_us):
    pairs = (("kernel", "n"), (field, column))
    assert frame(f"n,{column}\nk,2\n", map=pairs, unit=unit)["mean_us"].to_list() == [mean_us]


def test_a_metric_or_a_test_may_be_named():
    memory = frame(TABLE, map=(("kernel", "Op"), ("shape", "M"), ("value", "Speicher MB")))
    assert memory.select("metric", "unit", "better").unique().rows() == [
        ("Speicher MB", "MB", "lower")
    ]
    tests = "Test,Result,Time (ms)\n./a.py::T::test_b,FAIL,1500\nTotal,,1500\n"
    cases = frame(tests, map=(("test_name", "Test"), ("duration_s", "Time (ms)")))
    assert cases.select("test_file", "node_id", "outcome", "duration_s").rows() == [
        ("a.py", "a.py::T::test_b", "failed", 1.5)
    ]
    assert "one run" in refusal("test_file,run_id,duration_s\na,r1,1\na,r2,1\n")


def test_a_column_that_is_not_there_is_named():
    assert "'Opp', but its columns are 'Op', 'M'" in refusal(TABLE, map=(("kernel", "Opp"),))
    assert "lacks a column that --map" in warnings("kernel,mean_us\nk,1\n", map=(("suite", "x"),))


def test_the_refusal_suggests_a_command_that_works(new_home, tmp_path):
    home = new_home()
    (tmp_path / "my results.csv").write_text(TABLE)
    said = laptime(home, "ingest", "my results.csv", status=1, cwd=tmp_path).stderr
    assert "Its columns are 'Op', 'M', 'N', 'Latenz (ms)'" in said
    command = shlex.split(said.partition("as in: laptime ")[2].splitlines()[0])
    laptime(home, *command, cwd=tmp_path)
    for path in Archive(home).rows.folder.glob("*/*"):
        path.unlink()
    build(home)
    assert rows(home, "select kernel, mean_us from kernel_timings") == [("add", 2000)]
    assert "no field" in laptime(home, "ingest", "x", "--map", "kernal=Op", status=2).stderr


def test_a_source_reads_its_files_again_once_it_has_a_map(home):
    (home.root / "results.csv").write_text(TABLE)
    os.utime(home.root / "results.csv", (0, 0))
    accepted = []
    for pairs in ([], ["kernel=Op", "mean_us=Latenz (ms)"]):
        source = Source(name="nightly", glob="*.csv", map=pairs)
        accepted.append([load.format for load in pull_all(home, [source]).receipt.accepted])
    assert accepted == [[], ["kernel-csv"]]
