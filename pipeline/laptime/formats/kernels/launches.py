"""Profilers list launches, or groups of them. The warehouse keeps a row for each kernel."""

from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from laptime.core.schemas import KERNEL_TIMINGS, LINE
from laptime.formats.odd_rows import without_faults
from laptime.formats.parsing.notes import Notes
from laptime.formats.parsing.sheet import Sheet
from laptime.formats.parsing.units import spread_columns

PROFILERS = ("ncu", "nsys", "nvprof", "rocprof", "torch-profiler")
"""Their methods. A profiler writes a file for each process, so one run can have several."""

_SERIES = ("kernel", "device", "dtype", "shape")


def summarise(launches: Iterable[pl.DataFrame], method: str, notes: Notes) -> pl.DataFrame:
    """Each frame has `kernel` and `mean_us`, and may have `calls`, `min_us` and `max_us`."""
    # One bad launch would vanish into the mean, out of validation's sight.
    sound = (without_faults(KERNEL_TIMINGS, frame, notes) for frame in launches)
    totals = _totals(pl.concat(_totals(_weighed(frame)) for frame in sound))
    mean = pl.col("total_us") / pl.col("weight")
    return totals.with_columns(mean_us=mean, method=pl.lit(method)).drop("total_us", "weight")


def groups_in(
    sheet: Sheet, stems: Mapping[str, Sequence[str]], calls: str, mean_title: str
) -> pl.DataFrame:
    """A profiler's table of statistics, as `summarise` takes it.

    `stems` has the spellings of each time's column, and `calls` names the column of counts.
    `mean_title` is what the message calls the column of means, if that is missing.
    """
    times = spread_columns(sheet, mean_title, stems)
    values = sheet.numbers([calls, *(time.name for time in times.values())], native="point")
    return pl.DataFrame(
        {
            LINE: sheet.lines,
            "kernel": sheet.text(*sheet.named_by),
            "calls": sheet.counts(calls, values[calls]),
            **{field: values[time.name] * time.microseconds for field, time in times.items()},
        }
    )


def _weighed(launches: pl.DataFrame) -> pl.DataFrame:
    mean, weight = pl.col("mean_us"), pl.col("calls").fill_null(1).clip(1)
    if "calls" not in launches.columns:
        launches = launches.with_columns(calls=pl.lit(1, pl.Int64), min_us=mean, max_us=mean)
    return launches.with_columns(total_us=mean * weight, weight=weight)


def _totals(launches: pl.DataFrame) -> pl.DataFrame:
    totals = {
        LINE: pl.col(LINE).first(),
        "calls": pl.when(pl.col("calls").count() > 0).then(pl.col("calls").sum()).alias("calls"),
        "total_us": pl.col("total_us").sum(),
        "weight": pl.col("weight").sum(),
        "min_us": pl.col("min_us").min(),
        "max_us": pl.col("max_us").max(),
    }
    series = [name for name in _SERIES if name in launches.columns]
    return launches.group_by(series, maintain_order=True).agg(
        total for name, total in totals.items() if name in launches.columns
    )
