"""Triton, JMH, Criterion, BenchmarkDotNet, vLLM and PyTorch's records."""

import json

import pytest
from pytest import approx

from laptime.core.schemas import KERNEL_TIMINGS, MEASUREMENTS
from tests.formats.examples import DOCUMENTS
from tests.formats.test_resaved import LAYOUTS
from tests.gates.helpers import command
from tests.support import CASES, corpus, frame, read, refusal, warnings

WRITTEN, FORMATS = CASES / "tools/written", CASES / "formats"


def found(table, columns, content, name="file", **labels):
    rows = read(content, getattr(content, "name", name), **labels).frames[table]
    return rows[columns.split()].rows()


def times(columns, content, name="file", **labels):
    return found(KERNEL_TIMINGS, f"{columns} mean_us", content, name, **labels)


def metrics(columns, content, name="file", **labels):
    return found(MEASUREMENTS, f"{columns} value", content, name, **labels)


def as_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_other_peoples_results():
    rates = metrics("kernel shape unit better", corpus("formats/jmh.json"))
    assert len(rates) == 6 and rates[0][0].endswith(".compute_sameKey")
    assert rates[0][1:] == (
        "computeType=Caffeine threads=32",
        "ops/s",
        "higher",
        approx(152_520_132),
    )
    criterion = dict(times("kernel", corpus("formats/criterion.txt")))
    assert (len(criterion), criterion["file"], criterion["tracing_rolling_file"]) == (
        5,
        approx(323.9e-6),
        20.93,
    )
    dotnet = times("kernel", corpus("formats/benchmarkdotnet.json"))
    assert [us for _, us in dotnet] == approx([10_362.283, 20_360.792])
    assert metrics("kernel better", corpus("formats/pytorch-v3.json")) == [
        ("add_loop_eager", "lower", 3_086_359_081)
    ]
    served = metrics("run_id shape metric better", corpus("formats/vllm.jsonl"))
    assert (len({row[0] for row in served}), len({row[1] for row in served})) == (1, 3)
    first = {row[2]: row[3:] for row in served if row[1] == served[0][1]}
    assert first["mean_ttft_ms"] == ("lower", approx(45.037, abs=1e-3))
    assert first["output_throughput"] == ("higher", approx(120.81, abs=1e-3))


def test_triton_has_a_series_for_each_kernel_provider_and_size():
    rows = [
        x
        for name in ("rmsnorm", "softmax")
        for x in times("kernel suite shape", FORMATS / f"{name}-ms.csv")
    ]
    assert len({row[:3] for row in rows}) == 12
    assert rows[0] == ("rmsnorm-ms", "Triton", "N=256", approx(34.334))
    assert times("suite shape", WRITTEN / "norm.csv") == [
        ("Triton (fused)", "M=256 dtype=fp16", 36.571429),
        ("Triton (fused)", "M=512 dtype=fp16", 73.142857),
        ("Torch", "M=256 dtype=fp16", 73.142857),
    ]
    rates = metrics("suite shape unit better", WRITTEN / "matmul-performance.csv")
    assert rates[0] == ("cuBLAS", "M=128 N=128", "TFLOP/s", "higher", 18.285714)


def test_halved_bandwidth_is_worse():
    sides = (FORMATS / f"rmsnorm-gbps{ending}.csv" for ending in ("", "-halved"))
    rows = json.loads(command(None, "diff", *sides, "--format=json").stdout)["rows"]
    assert [(x["place"].split()[0], x["verdict"]) for x in rows] == [
        *[("Triton", "worse")] * 3,
        *[("Torch", "unchanged")] * 3,
    ]


@pytest.mark.parametrize("form", sorted(LAYOUTS.keys() - {"headers"}))
def test_tritons_table_as_people_save_it(form):
    text = (FORMATS / "rmsnorm-ms.csv").read_text()
    whole = text.replace(".000000", "") + "Total,,\n"
    for saved in (text, whole, text.replace("1024.000000", "1.024E+03"), text.replace("\n", ",\n")):
        assert frame(LAYOUTS[form](saved)).equals(frame(text))


def test_an_older_triton_states_no_unit():
    text = "M,N,Triton,Torch\n64.000000,8.000000,0.250000,0.500000\n"
    assert "nothing says what its numbers are" in refusal(text, "norm.csv")
    for name, labels in (("norm.csv", {"unit": "ms"}), ("norm-ms-2026-01-05.csv", {})):
        assert times("suite shape", text, name, **labels)[0] == ("Triton", "M=64 N=8", 250)
    assert times("kernel", text, "norm-ms-2026-01-05.csv")[0][0] == "norm-ms"
    assert metrics("better", text, map=(("unit", "=GB/s"),)) == [("higher", 0.25), ("higher", 0.5)]


def test_criterion_in_each_of_its_forms():
    long_name = "copy a rather long name/4096"
    assert dict(times("kernel", own := WRITTEN / "criterion.txt")) == approx(
        {"add": 0.015635, long_name: 0.091571}
    )
    assert metrics("kernel unit better", own) == [
        (long_name, "B/s", "higher", approx(41.658 * 2**30))
    ]
    assert [fault["kernel"] for fault in read(own).faults] == ["pay"]
    assert dict(times("kernel", plain := WRITTEN / "criterion-bencher.txt")) == approx(
        {"add": 0.013, long_name: 0.088}
    )
    assert "bench failed" in read(plain).faults[0]["cause"]
    message = {
        "reason": "benchmark-complete",
        "id": "add",
        "typical": {"estimate": 1500, "unit": "ns"},
    }
    assert times("kernel", as_lines(message, {"reason": "group-complete"})) == [("add", 1.5)]
    assert times(
        "kernel", "\x1b[32madd\x1b[0m  time:   [1.0 ms \x1b[1m2.0 ms\x1b[0m 3.0 ms]\n"
    ) == [("add", 2000)]


def test_jmhs_unit_and_mode():
    own = json.loads(DOCUMENTS["jmh"])
    assert times("shape method min_us", [own]) == [("n=1", "jmh-avgt", 1000, 2000)]
    assert metrics("metric better", [own]) == [("gc.alloc.rate.norm", "lower", 16)]
    rate = own | {
        "mode": "thrpt",
        "primaryMetric": {"score": 2, "scoreUnit": "ops/ms"},
        "secondaryMetrics": {},
    }
    assert metrics("unit better", [rate]) == [("ops/s", "higher", 2000)]


def test_benchmarkdotnets_jobs_and_failures():
    text = DOCUMENTS["benchmarkdotnet"]
    assert times("kernel shape", text) == [("Cart.Add", "N=1 M=2 Runtime=.NET 8.0", 2)]
    stored = json.loads(text)
    stored["Benchmarks"][0]["Statistics"] = None
    assert [fault["kernel"] for fault in read(stored).faults] == ["Cart.Add"]


def test_vllms_run_ends_when_a_load_comes_again():
    own = json.loads(DOCUMENTS["vllm"])
    loads = [
        own | {"date": f"20260101-0{hour}0000", "request_rate": rate}
        for hour, rate in enumerate((1, 2, 1))
    ]
    lost = [
        row for row in metrics("metric run_id", as_lines(*loads)) if row[0] == "failed_requests"
    ]
    assert [(run[11:13], count) for _, run, count in lost] == [("", 1), ("", 1), ("02", 1)]
    assert read(own | {"completed": 0}).faults[0]["cause"] == "no request completed"


def test_pytorchs_records_as_a_list_or_as_lines():
    own = json.loads(DOCUMENTS["pytorch-v3"])
    timed = own | {
        "timestamp": own["timestamp"] + 60,
        "metric": {"name": "latency", "unit": "ms", "benchmark_values": [2]},
    }
    for content in ([own, timed], as_lines(own, timed)):
        assert metrics("device shape run_id commit unit", content) == [
            ("H100", "backend=eager batch_size=2", "7", "abc123", "MB", 2)
        ]
        assert times("kernel", content) == [("m", 2000)]
    wrong = own | {
        "metric": {"name": "accuracy", "extra_info": {"benchmark_values": ["fail_accuracy"]}}
    }
    assert "fail_accuracy" in read([own, wrong]).faults[0]["cause"]


def test_pytest_benchmarks_median_and_parameters():
    stored = json.loads((WRITTEN / "pytest-benchmark.json").read_text())
    medians = [benchmark["stats"]["median"] * 1e6 for benchmark in stored["benchmarks"]]
    assert times("kernel shape", stored) == [
        ("test_sort.py::test_sort", "n=10", medians[0]),
        ("test_sort.py::test_sort", "n=1000", medians[1]),
        ("test_sort.py::test_with", "builtin", medians[2]),
    ]


def test_a_go_benchmarks_own_number_is_no_count_of_threads():
    rows = times("kernel shape", FORMATS / "go-cpu-list.txt")
    shapes = ("", "cpu=2", "cpu=4")
    assert [x[:2] for x in rows] == [
        (f"BenchmarkPut/size-{n}", cpu) for n in (1, 4) for cpu in shapes
    ]
    assert [x[:2] for x in times("kernel shape", WRITTEN / "go-bench.jsonl")] == [
        ("BenchmarkAdd/size-4", x) for x in shapes[:2]
    ]
    on_one = "BenchmarkGet \t1\t5 ns/op\nBenchmarkPut/size-4 \t1\t5 ns/op\n"
    assert [x[:2] for x in times("kernel shape", on_one)] == [
        ("BenchmarkGet", ""),
        ("BenchmarkPut/size-4", ""),
    ]


def test_hyperfines_memory_is_a_commands_own():
    for name in ("before", "after"):
        assert [row[0] for row in metrics("kernel", FORMATS / f"hyperfine-{name}.json")] == ["big"]
    stored = json.loads((FORMATS / "hyperfine-after.json").read_text())
    stored["results"][1]["memory_usage_byte"] = [5, 5, 5]
    assert metrics("kernel", stored)[1] == ("small", 5)


def test_only_rocprofs_kernels_are_read():
    for keeps_name in (True, False):
        files = [
            read(x, x.name if keeps_name else "a.csv")
            for x in (FORMATS / "rocprof-folder").iterdir()
        ]
        assert [name for x in files for name in x.frames[KERNEL_TIMINGS]["kernel"]] == [
            "saxpy(float*)"
        ]


def test_an_aggregate_is_never_a_sample():
    def row(name, time, type):
        return {
            "name": name,
            "run_name": "k",
            "run_type": type,
            "real_time": time,
            "time_unit": "us",
        }

    rows = [
        row("k", 10, "iteration"),
        row("k_stddev", 1, "aggregate"),
        row("k_max", 99, "aggregate"),
    ]
    assert times("kernel", {"context": {}, "benchmarks": rows}) == [("k", 10)]


def test_a_restyled_header_starts_no_other_series():
    clean, upper = (read(FORMATS / f"tables/kernels{x}.csv").frames for x in ("", "-upper"))
    assert all(clean[table].equals(upper[table]) for table in (KERNEL_TIMINGS, MEASUREMENTS))
    text = "kernel,date,mean_us\nk,2026-03-14,1.5 ms\n"
    assert times("run_id", text) == [("2026-03-14", 1500)] and warnings(text) == ""
