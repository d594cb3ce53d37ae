"""A small file of each format, written for these tests."""

import json

from tests.support import junit


def nvbench_state(name, seconds):
    values = {"nv/cold/time/gpu/mean": seconds, "nv/cold/sample_size": "9"}
    summaries = [{"tag": tag, "data": [{"name": "value", "value": v}]} for tag, v in values.items()]
    return {"name": name, "device": int(name[7]), "summaries": summaries, "is_skipped": False}


def google_row(name, time, **more):
    return {
        "name": name,
        "run_name": "k",
        "iterations": 5,
        "real_time": time,
        "time_unit": "ms",
        **more,
    }


TABLES = {
    "kernel-csv": "suite,kernel,run_id,run_at,mean_us\ncafé,k,r1,2026-03-25,1234.5\n",
    "kernel-table": "Level,Name,Calls_20230914,Avg(us)_20230914\nbert,k,10.0,2.5\n",
    "inventory": "repo,op,op_file,marked_skip\nmain,abs,abs,yes\n",
    "disabled-tests": "test,issue_url,platforms\ntest_a (m.C),https://example.org/7,mac win\n",
    "slow-tests": "test,duration_s\ntests/test_a.py::test_b,61.5\n",
    "nsys": 'Instances,Avg (ns),Min (ms),Name\n2,1500.5,0.001,"k<a, b>"\n',
    "nvprof": (
        "Type,Time(%),Time,Calls,Avg,Min,Max,Name\n,%,ms,,us,us,ms,\n"
        "GPU activities,90.5,1.5,3,500.5,1.5,1.25,k\n"
        "GPU activities,9.5,1.5,3,1.5,1.5,1.5,[CUDA memcpy HtoD]\n"
        "API calls,99.5,1.5,3,1.5,1.5,1.5,cudaMalloc\n"
    ),
    "sweep-summary": (
        "repo,op,dtype,row_status,torch_lat,gems_lat,size_detail,op_status,notes\n"
        "main,abs,torch.float16,SUCCESS,0.5,0.25,[64],PASS,\n"
        "main,add,,,,,,TIMEOUT,hung\n"
    ),
    "ncu": "ID,Kernel Name,gpu__time_duration.sum\n,,nsecond\n0,k,1000.5\n1,k,2999.5\n",
    "metric-csv": "kernel,run_id,metric,value,unit,better\nk,r1,memory,12.5,MB,lower\n",
    "test-csv": "test_name,outcome,duration_s\ntests/test_a.py::TestA::test_b,failed,1.5\n",
    "rocprof-stats": "Name,Calls,TotalDurationNs,AverageNs,MinNs\nk,2,3001,1500.5,1000\n",
    "rocprof-trace": (
        "Kernel_Name,Start_Timestamp,End_Timestamp\n"
        "k,98819330200067561,98819330200068562\nk,98819330200070000,98819330200072999\n"
    ),
    "torchbench": (
        "dev,name,batch_size,speedup,abs_latency,graph_breaks\n"
        "cuda,bert,16,1.5,2.5,3\ncuda,moco,0,0.0,0.0,0\n"
    ),
    "liger": (
        "kernel_name,kernel_provider,kernel_operation_mode,metric_name,metric_unit,x_name,x_value,"
        "y_value_50,extra_benchmark_config_str,gpu_name,timestamp,liger_version\n"
        'k,liger,full,speed,ms,B,2,1.5,"{""T"": 8, ""dtype"": ""torch.half""}",H200,2025-07-11,v6\n'
        "k,liger,full,memory,MB,B,2,64.5,,H200,2025-07-11 00:15:00,v6\n"
    ),
}

_DETAIL = {
    "op_name": "abs",
    "dtype": "torch.float16",
    "result": [{"shape_detail": [[64]], "latency": 0.25, "latency_base": 0.5}],
}
_CASE = {"kernel": "abs", "dtype": "float32", "shape": "64", "method": "cpu", "time_us": 2}
_TRIES = [
    {"status": "timedOut", "error": {"message": "late"}, "stdout": [{"text": "x"}]},
    {"status": "passed", "duration": 5},
]
_FLAKY = {"status": "flaky", "projectName": "chromium", "results": _TRIES}
_JSON = {
    "flaggems-record": {"abs": {"details": [_DETAIL], "result": "passed"}},
    "flaggems-sweep": {
        "timestamp": "2026-07-24 03:11:41",
        "env": {"torch": {"version": "2.9"}},
        "result": {"abs": {"performance": {"status": "Timeout"}}},
    },
    "sweep": {
        "laptime_sweep": 1,
        "sweep_id": "s",
        "started_at": "2026-01-02T03:04:05",
        "operators": [
            {"repo": "", "op": "abs", "op_file": "abs", "status": "passed", "measurements": [_CASE]}
        ],
    },
    "test-times": {"linux": {"gpu": {"test_é": 1.5}}},
    "slow-tests": {"test_a (m.C)": 61.5},
    "disabled-tests": {"test_a (m.C)": ["7", "https://example.org/7", ["mac"]]},
    "test-durations": {"tests/test_a.py::TestA::test_b[x::y]": 0.5},
    "torch-trace": {
        "displayTimeUnit": "ms",
        "baseTimeNanoseconds": 1_700_000_000_000_000_000,
        "deviceProperties": [{"id": 1, "name": "A100"}],
        "traceEvents": [
            {"ph": "X", "cat": "cpu_op", "name": "aten::mm", "ts": 1, "dur": 99},
            {"ph": "X", "cat": "kernel", "name": "k", "ts": 2, "dur": 2, "args": {"device": 1}},
            {"ph": "X", "cat": "kernel", "name": "k", "ts": 9, "dur": 4.5, "args": {"device": 1}},
        ],
    },
    "nvbench": {
        "devices": [{"id": 0, "name": "H100"}, {"id": 1, "name": "H100"}],
        "benchmarks": [
            {
                "name": "k",
                "states": [
                    nvbench_state("Device=0 T=I8", "0.002"),
                    nvbench_state("Device=1 T=I8", "0.003"),
                    {"name": "Device=0 T=U8", "device": 0, "summaries": None, "is_skipped": True},
                ],
            }
        ],
    },
    "google-benchmark": {
        "context": {"date": "2024-05-06T01:00:00+02:00"},
        "benchmarks": [
            google_row("k", 1),
            google_row("k", 3),
            google_row("k_mean", 2, aggregate_name="mean"),
            google_row("k_stddev", 1.4, aggregate_name="stddev"),
        ],
    },
    "asv": {
        "commit_hash": "abc123",
        "env_name": "py3",
        "date": 1_613_421_834_000,
        "params": {"machine": "i7"},
        "result_columns": ["result", "params", "version", "started_at"],
        "results": {
            "m.time_k": [[2e-6, None, float("nan")], [["1", "2", "3"]], "v", 1_613_457_665_057],
            "m.peakmem_k": [[4096], []],
        },
    },
    "hyperfine": {"results": [{"command": "k", "mean": 2e-6, "times": [1, 2], "exit_codes": [0]}]},
    "bencher": {"k": {"latency": {"value": 2000}, "throughput": {"value": 5, "lower_value": 4}}},
    "action-benchmark": {
        "lastUpdate": 0,
        "entries": {
            "nightly": [
                {
                    "commit": {"id": "abc123", "timestamp": "2024-10-02T09:50:18+02:00"},
                    "date": 1_727_856_593_123,
                    "tool": "cargo",
                    "benches": [{"name": "k", "value": 2000, "unit": "ns/iter"}],
                }
            ]
        },
    },
    "playwright": {
        "config": {"projects": []},
        "suites": [{"file": "a.spec.ts", "specs": [{"title": "é", "tests": [_FLAKY]}]}],
        "errors": [],
        "stats": {"startTime": "2026-01-01T03:04:05Z", "duration": 9},
    },
    "ctrf": {
        "results": {
            "tool": {"name": "jest"},
            "summary": {"failed": 1, "start": 1_767_236_645_000, "stop": 1_767_236_646_000},
            "tests": [
                {"name": "é", "status": "failed", "duration": 5, "suite": ["a"], "retries": 1}
            ],
        }
    },
    "benchmarkdotnet": {
        "Title": "Shop.Cart-20260101-030405",
        "HostEnvironmentInfo": {"ProcessorName": "EPYC"},
        "Benchmarks": [
            {
                "DisplayInfo": "Cart.Add: Job-QZXKWP(Runtime=.NET 8.0, WarmupCount=3) [N=1, M=2]",
                "Type": "Cart",
                "Method": "Add",
                "Parameters": "N=1&M=2",
                "Statistics": {"Mean": 2000, "Min": 1000, "N": 4},
                "Memory": {"BytesAllocatedPerOperation": 16},
            }
        ],
    },
    "jmh": {
        "benchmark": "shop.Cart.add",
        "mode": "avgt",
        "params": {"n": "1"},
        "primaryMetric": {"score": 2, "scoreUnit": "ms/op", "scorePercentiles": {"0.0": 1}},
        "secondaryMetrics": {"gc.alloc.rate.norm": {"score": 16, "scoreUnit": "B/op"}},
    },
    "vllm": {
        "date": "20260101-030405",
        "model_id": "m",
        "request_rate": "inf",
        "num_prompts": 9,
        "completed": 8,
        "total_input_tokens": 80,
        "request_throughput": 2.5,
        "p99_ttft_ms": 45.5,
    },
    "pytorch-v3": {
        "timestamp": 1_767_236_645,
        "head_sha": "abc123",
        "workflow_id": 7,
        "benchmark": {"name": "b", "extra_info": {"arch": "H100", "args": {"batch_size": 2}}},
        "model": {"name": "m", "backend": "eager"},
        "metric": {"name": "peak_memory_mb", "benchmark_values": [1, 2, 9]},
    },
    "pytest-benchmark": {
        "machine_info": {"cpu": {"brand_raw": "EPYC"}},
        "commit_info": {"id": "abc123"},
        "datetime": "2024-05-06T07:08:09",
        "benchmarks": [
            {"fullname": "k", "stats": {"mean": 2e-6, "min": 1e-6, "max": 3e-6, "rounds": 4}}
        ],
    },
}

DOCUMENTS = {
    **{name: json.dumps(content, indent=1, ensure_ascii=False) for name, content in _JSON.items()},
    "flaggems-log": f"[INFO] {json.dumps(_DETAIL)}\n",
    "flaggems-stdout": (
        "Operator: abs  Performance Test (dtype=torch.float16, mode=kernel,level=core)\n"
        "SUCCESS    0.5    0.25    2.0    N/A    [torch.Size([64])]\n"
        "FAILED     N/A    N/A     N/A    [torch.Size([128])]\n"
    ),
    "go-benchmark": "pkg: shop\nBenchmarkK-8  \t 4\t 2000 ns/op\t 16 B/op\nPASS\n",
    "triton": "M,N,Triton (ms),Torch (ms)\n64.000000,8.000000,0.250000,0.500000\n",
    "cargo-bench": "k time:   [1.5 µs 2.0 µs 2.5 µs]\ntest j ... bench:  1,200 ns/iter (+/- 5)\n",
    "go-test": "".join(
        json.dumps({"Action": action, "Package": "shop", **more}) + "\n"
        for action, more in (
            ("run", {"Test": "TestA"}),
            ("output", {"Test": "TestA", "Output": "    a_test.go:3: no\n"}),
            ("fail", {"Test": "TestA", "Elapsed": 1.5}),
            ("fail", {"Elapsed": 2}),
        )
    ),
    "trx": (
        '<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010">\n'
        '<Times start="2026-01-01T03:04:05Z" finish="2026-01-01T03:04:09Z"/><Results>\n'
        '<UnitTestResult testId="1" testName="Shop.Cart.é" duration="00:00:01.5" outcome="Failed">'
        "<Output><ErrorInfo><Message>no</Message></ErrorInfo></Output></UnitTestResult></Results>\n"
        '<TestDefinitions><UnitTest id="1"><TestMethod className="Shop.Cart, Shop"/></UnitTest>'
        '</TestDefinitions><ResultSummary outcome="Failed"/></TestRun>'
    ),
    "nunit": (
        '<test-run testcasecount="1" failed="1" start-time="2026-01-01 03:04:05Z" duration="2">\n'
        '<test-suite result="Failed"><test-case name="é" fullname="Shop.Cart.é" result="Failed" '
        'duration="1.5"><failure><message>no</message></failure></test-case></test-suite>'
        "</test-run>"
    ),
    "xunit": (
        '<assemblies><assembly run-date="2026-01-01" run-time="03:04:05" failed="1" time="2">\n'
        '<collection><test name="Shop.Cart.é" type="Shop.Cart" result="Fail" time="1.5">'
        "<failure><message>no</message></failure></test></collection></assembly></assemblies>"
    ),
    "junit": junit(
        ("tests.test_a.TestA", "test_é", 1.5), ("tests.test_a", "test_b", 2, "<failure/>")
    ),
}

BY_FORMAT = TABLES | DOCUMENTS
"""The skip lists have a table and a document, and this holds only the document."""
ALL = [*TABLES.items(), *DOCUMENTS.items()]
