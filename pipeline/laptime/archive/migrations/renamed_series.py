"""The ids of slowdowns in series that the readers now name otherwise.

pytest-benchmark's parameters have become the shape, a Go benchmark's own number is no longer taken
for a count of threads, and a restyled header no longer names another metric. An id that is
mapped without need does no harm, since no finding has it.
"""

import gzip
import json
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from laptime.archive.migrations.renamed_devices import stable_hash
from laptime.core.clock import as_utc
from laptime.core.tabular import Record

_SERIES = ("suite", "kernel", "device", "dtype", "shape", "method", "metric", "unit")


def renamed_ids(load: Record, content: Path) -> Iterator[tuple[str, str]]:
    """The former and the present id of each slowdown that could begin in this file."""
    for former, changes in _renamed_rows(load, content):
        ids = (_ids(load["labels"]["project"], row) for row in (former, former | changes))
        yield from zip(*ids, strict=True)


def _renamed_rows(load: Record, content: Path) -> Iterator[tuple[Record, Record]]:
    if load["format"] == "pytest-benchmark":
        yield from _of_pytest(load, json.loads(gzip.decompress(content.read_bytes())))
    elif load["format"] == "go-benchmark":
        for row in _stored_rows(content):
            if row["shape"]:
                yield row, {"kernel": f"{row['kernel']}-{row['shape'][4:]}", "shape": ""}
    elif load["format"] == "kernel-csv":
        for row in _stored_rows(content):
            if "metric" in row:
                yield row, {"metric": row["metric"].lower().replace(" ", "_")}


def _stored_rows(content: Path) -> Iterator[Record]:
    """Each release that read such a file also stored its rows."""
    import pyarrow.parquet as pq

    for table in ("kernel_timings", "measurements"):
        if (path := content.parents[1] / "rows" / table / f"{content.stem}.parquet").exists():
            with path.open("rb") as file:
                yield from pq.ParquetFile(file).read().to_pylist()


def _of_pytest(load: Record, results: Record) -> Iterator[tuple[Record, Record]]:
    labels, cpu = load["labels"], results["machine_info"].get("cpu", {})
    stated = results.get("commit_info", {}).get("id") or ""
    commit = labels.get("commit") or ("" if stated in ("unversioned", "unknown") else stated)
    moment = labels.get("date") or results.get("datetime") or load["measured_on"]
    run_at = as_utc(datetime.fromisoformat(moment))
    stamp = f"{run_at:%Y-%m-%dT%H:%M:%S}".removesuffix("T00:00:00")
    shared = {
        "suite": labels.get("suite") or "default",
        "device": labels.get("device") or cpu.get("brand_raw") or cpu.get("brand") or "unknown",
        "run_id": labels.get("run_id") or "-".join(filter(None, [stamp, commit[:12]])),
        "run_at": run_at,
        "dtype": "",
        "shape": "",
        "method": "pytest-benchmark",
    }
    for benchmark in results["benchmarks"]:
        name, parameters = benchmark["fullname"], benchmark.get("params") or {}
        if found := re.fullmatch(r"(.*?::[^\[]+|[^\[:]+)\[(.*)\]", name, re.DOTALL):
            for shape in (found[2], " ".join(f"{x}={value}" for x, value in parameters.items())):
                yield shared | {"kernel": name}, {"kernel": found[1], "shape": shape}


def _ids(project: str, row: Record) -> Iterator[str]:
    series_id = int(stable_hash(project, *(row[x] for x in _SERIES if x in row))[:15], 16)
    # A run whose id is used again is named with its day.
    for run in (row["run_id"], f"{row['run_id']}@{row['run_at'].date()}"):
        yield stable_hash(series_id, run, "slower")[:12]
