import pytest

from tests.formats.examples import BY_FORMAT, TABLES
from tests.support import corpus, frame, refusal, warnings

TODAY = "2026-01-01"


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("nsys", [("k<a, b>", "unknown", TODAY, 2, 1.5005, 1, None)]),
        ("nvprof", [("k", "unknown", TODAY, 3, 500.5, 1.5, 1250)]),
        ("ncu", [("k", "unknown", TODAY, 2, 2, 1.0005, 2.9995)]),
        ("torch-trace", [("k", "A100", "2023-11-14T22:13:20", 2, 3.25, 2, 4.5)]),
        (
            "nvbench",
            [
                ("k", f"H100 ({i})", TODAY, 9, mean, None, None)
                for i, mean in enumerate((2000, 3000))
            ],
        ),
        ("google-benchmark", [("k", "unknown", "2024-05-05T23:00:00", 10, 2000, None, None)]),
        ("rocprof-stats", [("k", "unknown", TODAY, 2, 1.5005, 1, None)]),
        ("rocprof-trace", [("k", "unknown", TODAY, 2, 2, 1.001, 2.999)]),
        ("asv", [("m.time_k", "i7", "2021-02-16T06:41:05-abc123", None, 2, None, None)]),
        ("hyperfine", [("k", "unknown", TODAY, 2, 2, None, None)]),
        ("bencher", [("k", "unknown", TODAY, None, 2, None, None)]),
        ("action-benchmark", [("k", "unknown", "2024-10-02T08:09:53-abc123", None, 2, None, None)]),
        ("go-benchmark", [("BenchmarkK", "unknown", TODAY, 4, 2, None, None)]),
        ("torchbench", [("bert", "cuda", TODAY, None, 2500, None, None)]),
        ("liger", [("k", "H200", "2025-07-11-v6", None, 1500, None, None)]),
        ("pytest-benchmark", [("k", "EPYC", "2024-05-06T07:08:09-abc123", 4, 2, 1, 3)]),
    ],
)
def test_times_become_microseconds(format, expected):
    columns = ("kernel", "device", "run_id", "calls", "mean_us", "min_us", "max_us")
    assert frame(BY_FORMAT[format]).select(columns).rows() == [
        pytest.approx(row) for row in expected
    ]


@pytest.mark.parametrize(
    "content",
    [
        "Instances,Average,Name\n1,5,k",
        "kernel,run_id,mean\nk,r,5",
        "ID,Kernel Name,gpu__time_duration.sum\n0,k,5",
        {"context": {}, "benchmarks": [{"name": "k", "real_time": 5}]},
    ],
)
def test_a_unit_is_never_guessed(content):
    assert "--unit" in refusal(content)
    assert frame(content, unit="ms")["mean_us"].to_list() == [5000]


def test_a_second_table_is_not_read_as_kernels():
    extra = "\n==7== Unified Memory profiling result:\nDevice,Count,Name\nGPU,3,Host To Device\n"
    assert frame(TABLES["nvprof"] + extra).equals(frame(TABLES["nvprof"]))


def test_one_bad_launch_cannot_hide_in_the_mean():
    profile = TABLES["ncu"] + "2,k,-1\n"
    assert frame(profile).equals(frame(TABLES["ncu"]))
    assert warnings(profile).startswith("line 5 (kernel 'k'): mean_us is -0.001")


@pytest.mark.parametrize(
    ("file", "kernel", "mean_us", "rows"),
    [
        ("nsys_kern_sum_projector.csv", "void cutlass::Kernel2<", 33.696, 2),
        ("ncu_details_long.csv", "enable_if", 6.75, 1),
        ("ncu_raw_wide.csv", "vecAdd", 2.72, 1),
        ("nvprof_gpu_trace.csv", "_Z6vecAddIfEvPT_S1_S1_i", 3.264, 1),
        ("google_benchmark.json", "fib_10", 0.21499, 2),
        ("pytest_benchmark.json", "bench.py::test_fib_1", 0.14376, 4),
        ("nvbench.json", "simple", 1003.47, 88),
        ("asv_result.json.gz", "bench_core.Core.time_arange_100", 1.0910, 2048),
        (
            "rocprofv3_kernel_trace.csv",
            "void addition",
            (48.744 + 100.895 + 130.526 + 133.341) / 4,
            3,
        ),
        ("torch_trace_alexnet.json.gz", "ampere_sgemm_32x32_sliced1x4_tn", 436.83, 16),
    ],
)
def test_real_profiles(file, kernel, mean_us, rows):
    timings = frame(corpus(f"profilers/{file}"))
    assert timings.height == rows
    found = timings.filter(timings["kernel"].str.starts_with(kernel))["mean_us"][0]
    assert found == pytest.approx(mean_us, rel=1e-4)
