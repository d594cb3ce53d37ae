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


@pytest.mark.parametrize(
    "title", ["Triton (GB/s)", "TFLOPS", "tokens/s", "items per ms", "Peak MB"]
)
def test_a_rate_or_a_size_is_never_a_time(title):
    text = f"Op,{title}\nadd,5\n"
    for unit in (None, "ms"):
        found = read(text, map=(("kernel", "Op"), ("mean_us", title)), unit=unit)
        assert [table.name for table in found.frames] == ["measurements"]
        assert found.frames[MEASUREMENTS]["better"][0] == ("lower" if "MB" in title else "higher")
    assert "is no time" in "".join(found.warnings)
    assert "no time" in refusal(text, map=(("test_name", "Op"), ("duration_s", title)))
    assert f"value={title}" in refusal(text)


@pytest.mark.parametrize(
    "text",
    [
        "Op,Score\nadd,5\n",
        "Op,Compile (ms),Run (ms)\nadd,5,6\n",
        "Op,Time (ms),N\nadd,5,1\nadd,6,2\n",
        "Kernel name,Model,Time (ms)\nadd,bert,5\n",
    ],
)
def test_no_command_is_suggested_where_there_is_a_choice(text):
    said = refusal(text)
    assert "--map FIELD=COLUMN" in said and "laptime ingest" not in said


def test_a_constant_and_several_columns_as_providers():
    text = "size,ours,theirs (ms)\n8,1.5,2\n16,3,\n"
    pairs = (
        ("kernel", "=gemm"),
        ("shape", "size"),
        ("mean_us", "ours"),
        ("mean_us", "theirs (ms)"),
    )
    assert frame(text, map=pairs).select("kernel", "suite", "shape", "mean_us").rows() == [
        ("gemm", "ours", "8", 1.5),
        ("gemm", "ours", "16", 3),
        ("gemm", "theirs", "8", 2000),
    ]
    rates = (*pairs[:2], ("value", "ours"), ("value", "theirs"), ("unit", "=GB/s"))
    found = frame(text.replace(" (ms)", ""), map=rates)
    assert found.select("unit", "better").rows() == [("GB/s", "higher")] * 3
    assert frame("kernel,mean_us\nk,1\n", map=(("dtype", "=half"),))["dtype"][0] == "half"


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
    found = rows(home, "select kernel, shape, mean_us from kernel_timings order by all")
    assert found == [("add", "M=1 N=2", 1500), ("add", "M=3 N=4", 2500)]
    assert "no field" in laptime(home, "ingest", "x", "--map", "kernal=Op", status=2).stderr


def test_a_source_reads_its_files_again_once_it_has_a_map(home):
    (home.root / "results.csv").write_text(TABLE)
    os.utime(home.root / "results.csv", (0, 0))
    accepted = []
    for pairs in ([], ["kernel=Op", "mean_us=Latenz (ms)"]):
        source = Source(name="nightly", glob="*.csv", map=pairs)
        accepted.append([load.format for load in pull_all(home, [source]).receipt.accepted])
    assert accepted == [[], ["kernel-csv"]]
