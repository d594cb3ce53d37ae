"""What a file says went wrong without giving a result, and what of it could not be read."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from laptime.core.labels import Labels
from laptime.core.schemas import FAULTS, Table
from laptime.core.text import with_valid_text
from laptime.formats.labelling import Labelling
from laptime.formats.parsing.notes import FailedBenchmark, Notes
from laptime.formats.parsing.parts import FrameParts

_OF_THE_RUN = ("job", "config", "run_id", "run_at", "commit", "branch", "committed_at")


def fault_rows(
    notes: Notes, tables: Mapping[Table, FrameParts], labelling: Labelling
) -> FrameParts:
    """They belong to the last run in the file's other `tables`."""
    suites, devices = (_values(tables, column) for column in ("suite", "device"))
    rows = [
        *(_failed(failure, labelling.labels, suites, devices) for failure in notes.failures),
        *({"kind": "failed", "place": place, "cause": why} for place, why in notes.stray_failures),
        *({"kind": "unreadable", "place": place, "cause": why} for place, why in notes.unreadable),
    ]
    shared = {"suites": sorted(suites), "devices": sorted(devices), **_last_run(tables)}
    for number, row in enumerate(rows, start=1):
        row.update(shared | {name: with_valid_text(value) for name, value in row.items()})
        row["fault_number"] = number
    return labelling.apply(FAULTS, FrameParts.of(FAULTS.frame(rows)))


def _failed(
    failure: FailedBenchmark, labels: Labels, suites: set[str], devices: set[str]
) -> dict[str, Any]:
    """Unless it says otherwise, a benchmark ran where the file's others did."""

    def narrowed(own: str | None, label: str | None, others: set[str]) -> list[str]:
        stated = own if own in others else label or own
        return [stated] if stated else sorted(others)

    return {
        "kind": "failed",
        "kernel": failure.kernel,
        "shape": failure.shape,
        "cause": failure.cause,
        "suites": narrowed(failure.suite, labels.suite, suites),
        "devices": narrowed(failure.device, labels.device, devices),
    }


def _values(tables: Mapping[Table, FrameParts], column: str) -> set[str]:
    return {x for rows in tables.values() for part in rows.column(column) for x in part.unique()}


def _last_run(tables: Mapping[Table, FrameParts]) -> dict[str, Any]:
    last_rows = [
        part.filter(pl.col("run_at") == pl.max("run_at")).row(-1, named=True)
        for rows in tables.values()
        if "run_at" in rows.columns
        for part in rows.narrowed(*(name for name in _OF_THE_RUN if name in rows.columns))
        if part.height
    ]
    return max(last_rows, key=lambda row: row["run_at"], default={})
