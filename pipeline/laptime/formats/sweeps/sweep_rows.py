"""What the readers of sweeps share: the tables that a sweep fills."""

import re
from collections import Counter
from datetime import datetime
from typing import Any

import polars as pl

from laptime.core.schemas import KERNEL_TIMINGS, MEASUREMENTS, SWEEP_MEASUREMENTS, SWEEP_RESULTS
from laptime.core.tabular import Record
from laptime.formats.format import Contents


def sweep_contents(
    results: list[Record], measurements: list[Record], at: datetime | None = None
) -> Contents:
    seen = Counter[tuple[Any, ...]]()
    for row in measurements:
        # Cases can differ in ways that their shape does not show. Their order tells them apart.
        seen[key := tuple(row.get(name) for name in KERNEL_TIMINGS.key)] += 1
        if seen[key] > 1:
            row["shape"] = f"{row['shape']} #{seen[key]}"
    details = SWEEP_MEASUREMENTS.frame(measurements)
    timings = details.drop_nulls("time_us").with_columns(
        mean_us=pl.col("time_us"), is_wrong=~pl.col("is_accurate")
    )
    frames = {
        SWEEP_RESULTS: SWEEP_RESULTS.frame([{"repo": "", "op_file": "", **row} for row in results]),
        SWEEP_MEASUREMENTS: details,
        KERNEL_TIMINGS: timings,
    }
    if len(memory := _peak_memory(details)):
        frames[MEASUREMENTS] = memory
    return Contents(frames, at)


def _peak_memory(details: pl.DataFrame) -> pl.DataFrame:
    """TFLOP/s and GB/s are no metrics: they restate the time, and would repeat its findings."""
    # Like its time, a wrong kernel's memory is no evidence.
    measured = details.drop_nulls("peak_memory_bytes").filter(pl.col("is_accurate").fill_null(True))
    return measured.with_columns(
        metric=pl.lit("peak_memory"),
        unit=pl.lit("B"),
        better=pl.lit("lower"),
        value=pl.col("peak_memory_bytes").cast(pl.Float64),
    )


def microseconds(milliseconds: float | None) -> float | None:
    return None if milliseconds is None else milliseconds * 1e3


def plain_dtype(dtype: str) -> str:
    return dtype.removeprefix("torch.")


def plain_shape(text: str) -> str:
    """FlagGems prints `[torch.Size([64, 64])]` and records `[[64, 64]]`. They are one series."""
    text = re.sub(r"torch\.Size\((\[[^\]]*\])\)", r"\1", text)
    return re.sub(r"[\"']", "", text).replace("(", "[").replace(")", "]")
