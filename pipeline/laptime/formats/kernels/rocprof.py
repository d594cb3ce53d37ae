"""AMD's profilers: rocprof's statistics, and traces with a row for each launch."""

import polars as pl

from laptime.core.schemas import KERNEL_TIMINGS, LINE
from laptime.formats.format import Contents, sheet_format
from laptime.formats.kernels.launches import groups_in, summarise
from laptime.formats.parsing.sheet import Sheet

_METHOD = "rocprof"
_NAMES = ("kernelname", "name")
_STEMS = {"mean_us": ["average"], "min_us": ["min"], "max_us": ["max"]}
# As rocprofv3 and rocprof name a launch's start and end, in nanoseconds.
_CLOCKS = (("starttimestamp", "endtimestamp"), ("beginns", "endns"))


def is_statistics(names: set[str]) -> bool:
    return {"calls", "totaldurationns"} <= names and not names.isdisjoint(_NAMES)


def is_trace(names: set[str]) -> bool:
    return any({"kernelname", *pair} <= names for pair in _CLOCKS)


def read_statistics(sheet: Sheet) -> Contents:
    groups = groups_in(sheet, _STEMS, calls="calls", mean_title="AverageNs")
    return Contents({KERNEL_TIMINGS: summarise([groups], _METHOD, sheet.document.notes)})


def read_trace(sheet: Sheet) -> Contents:
    launches = map(_launches, sheet.parts())
    return Contents({KERNEL_TIMINGS: summarise(launches, _METHOD, sheet.document.notes)})


def _launches(sheet: Sheet) -> pl.DataFrame:
    clock = next(pair for pair in _CLOCKS if all(map(sheet.find, pair)))
    stamps = []
    for name in clock:
        # A float would lose the last digits, as a spreadsheet does.
        text = sheet.text(name)
        stamps.append(text.str.replace_all(r"[,.'\s](\d{3})\b", "$1").cast(pl.Int64, strict=False))
        cause = "is not a whole number of nanoseconds. Has a spreadsheet rounded it?"
        sheet.note(stamps[-1].is_null() & text.is_not_null(), name, cause)
    start, end = stamps
    return pl.DataFrame(
        {LINE: sheet.lines, "kernel": sheet.text("kernelname"), "mean_us": (end - start) / 1e3}
    )


STATISTICS = sheet_format("rocprof-stats", KERNEL_TIMINGS, is_statistics, read_statistics, _NAMES)
TRACE = sheet_format("rocprof-trace", KERNEL_TIMINGS, is_trace, read_trace, _NAMES)
