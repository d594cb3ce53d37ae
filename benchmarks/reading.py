"""The cost of reading and validating, and the memory that huge files take."""

import gzip
import json
from collections.abc import Iterator
from datetime import date
from itertools import count
from pathlib import Path

from benchmarks.harness import Figure, best_of, laptime, ratio
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.demo.real_samples import SAMPLES
from laptime.formats import reading, registry
from laptime.formats.parsing.document import Document

HUGE_BYTES = 200_000_000


def test_case(i: int) -> str:
    names = f'classname="tests.test_{i // 900}.TestOps" name="test_{i}_cuda_float32"'
    return f'<testcase {names} time="0.{i % 999}"/>\n'


def trace_event(i: int) -> str:
    event = {"ph": "X", "cat": "kernel" if i % 2 else "cpu_op", "name": f"gemm_é_{i % 500}"}
    arguments = {"device": 0, "stream": 7, "correlation": i, "grid": [864, 1, 1]}
    return (
        json.dumps({**event, "ts": i, "dur": i % 97, "args": arguments}, ensure_ascii=False) + ","
    )


def kernel_row(i: int) -> str:
    """Short rows cost the most memory for their size. Each run has three samples of a kernel."""
    return (
        f"gemm_é_{i // 3 % 20_000},r{i // 60_000},2026-01-{1 + i // 60_000 % 28:02},{i % 9973}.5\n"
    )


def launch(i: int) -> str:
    return f'{i}.5,{i % 97}.25,1,"H100 (0)","void gemm_{i % 300}<float>(float*, int) [{i}]"\n'


# Each with its target, in GB.
HUGE = {
    "JUnit report": ('<testsuite name="pytest">', test_case, "</testsuite>", 0.6),
    "kernel CSV": ("kernel,run_id,run_at,mean_us\n", kernel_row, "", 1.0),
    "CSV of launches": ("Start,Duration,Grid X,Device,Name\nms,us,,,\n", launch, "", 1.0),
    "trace": ('{"traceEvents": [', trace_event, "{}]}", 1.5),
}


def run(scratch: Path) -> Iterator[Figure]:
    content = gzip.decompress((SAMPLES / "test-times.json.gz").read_bytes())

    def read() -> None:
        document = Document("test-times.json", content, Labels())
        reading.read(document, registry.detect(document), date.min)

    peer_s = best_of(20, lambda: json.loads(content))
    yield ratio("Test times, read and validated, over json.load", best_of(20, read), peer_s, 10)

    for name, (start, item, end, target) in HUGE.items():
        path = scratch / "huge"
        with path.open("w", encoding="utf-8") as out:
            size = out.write(start)
            for i in count():
                if (size := size + out.write(item(i))) > HUGE_BYTES:
                    break
            out.write(end)
        usage = laptime(Home.create(scratch / "home"), "ingest", path)
        yield Figure(
            f"GB to ingest a 200 MB {name}", usage.peak_gb, target, detail=f"{usage.seconds:.0f} s"
        )
