import json

import pytest

from laptime.core.schemas import MEASUREMENTS
from tests.formats.examples import BY_FORMAT, google_row
from tests.support import frame, read, refusal, warnings


def metrics(content):
    rows = read(content).frames[MEASUREMENTS]
    return rows.select("kernel", "metric", "unit", "better", "value").rows()


def times(content):
    return dict(frame(content).select("kernel", "mean_us").rows())


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("asv", [("m.peakmem_k", "memory", "B", "lower", 4096)]),
        ("bencher", [("k", "throughput", "ops/s", "higher", 5)]),
        ("go-benchmark", [("BenchmarkK", "B/op", "B/op", "lower", 16)]),
        ("liger", [("k", "memory", "MB", "lower", 64.5)]),
        (
            "torchbench",
            [("bert", "speedup", "x", "higher", 1.5), ("bert", "graph_breaks", "", "lower", 3)],
        ),
    ],
)
def test_other_metrics(format, expected):
    assert metrics(BY_FORMAT[format]) == expected


@pytest.mark.parametrize(("format", "failed"), [("asv", "m.time_k"), ("torchbench", "moco")])
def test_a_benchmark_that_failed_is_named(format, failed):
    assert [fault["kernel"] for fault in read(BY_FORMAT[format]).faults if not fault["place"]] == [
        failed
    ]


def google(*rows):
    return {"context": {}, "benchmarks": list(rows)}


@pytest.mark.parametrize(
    ("rows", "time_us"),
    [
        (
            [google_row(f"k_{a}", t, aggregate_name=a) for a, t in (("median", 1), ("mean", 2))],
            2000,
        ),
        ([google_row(f"k_{a}", t, aggregate_name=a) for a, t in (("median", 1), ("cv", 0))], 1000),
        ([google_row(f"k_{a}", t, run_name=None) for a, t in (("mean", 2), ("stddev", 1))], 2000),
    ],
)
def test_google_benchmark_with_aggregates_only(rows, time_us):
    assert times(google(*rows)) == {"k": time_us}


@pytest.mark.parametrize("name", ["name", "iterations", "real_time", "skipped", "counters", "a, z"])
def test_a_counter_may_have_any_name(name):
    text = json.dumps(google(google_row("k", 2, COUNTER=7.5))).replace("COUNTER", name)
    assert times(text) == {"k": 2000}
    assert metrics(text) == [("k", name, "", "lower", 7.5)]


def test_a_file_of_errors_alone_is_kept_for_what_it_says():
    content = google(google_row("k", 0, error_occurred=True, error_message="no GPU"))
    assert times(content) == {}
    assert warnings(content) == "benchmark 'k': it has no time, since it failed (no GPU)"


def test_the_first_version_of_asvs_format():
    results = {"time_a": 1e-6, "time_b": {"result": [2e-6], "params": [["8"], ["'x'"]]}}
    rows = frame({"commit_hash": "c", "results": results}).select("kernel", "shape", "mean_us")
    assert rows.rows() == [("time_a", "", 1), ("time_b", "8, 'x'", 2)]


def data_js(tool, *benches):
    benches = [dict(zip(("name", "value", "unit"), bench, strict=True)) for bench in benches]
    run = {"commit": {"id": "c"}, "date": 1.7e12, "tool": tool, "benches": benches}
    return f"window.BENCHMARK_DATA = {json.dumps({'entries': {'s': [run]}})};\n"


def test_each_tool_of_the_action_has_its_direction():
    assert metrics(data_js("pytest", ("k", 5, "iter/sec")))[0][2:] == ("iter/sec", "higher", 5)
    assert metrics(data_js("customBiggerIsBetter", ("k", 5, "s")))[0][2:] == ("s", "higher", 5)
    assert metrics(data_js("customSmallerIsBetter", ("k", 5, "fps")))[0][3] == "lower"
    go = data_js(
        "go", ("K", 9, "ns/op\t 8 B/op"), ("K - ns/op", 9, "ns/op"), ("K - B/op", 8, "B/op")
    )
    assert frame(go).select("kernel", "calls").rows() == [("K", None)]
    assert metrics(go) == [("K", "B/op", "B/op", "lower", 8)]
    assert "truncated" in refusal(go[:-9])
    assert times([{"name": "k", "value": 2, "unit": "ms"}]) == {"k": 2000}


def test_what_a_go_benchmark_prints_or_how_it_dies():
    log = (
        "BenchmarkA\nBenchmarkA-8 \thello\n  10\t 3000 ns/op\n"
        "BenchmarkB-8 \tpanic: oops\nexit status 2\n"
    )
    assert times(log + "BenchmarkC 1 1000 ns/op") == {"BenchmarkA": 3, "BenchmarkC": 1}
    assert [
        fault["kernel"] for fault in read(log + "BenchmarkC 1 1 ns/op").faults if not fault["place"]
    ] == ["BenchmarkB"]
    assert "truncated" in refusal("BenchmarkA 1 5 ns/op\nBenchmarkB-8 \t 10\t 30")


def test_a_trace_that_a_spreadsheet_has_rounded_is_refused():
    assert "spreadsheet" in refusal(
        "Kernel_Name,Start_Timestamp,End_Timestamp\nk,8.8E+15,8.8E+15\n"
    )
