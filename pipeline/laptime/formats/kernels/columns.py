"""What tables of kernels share: the columns of a series and a run, and further metrics."""

import re
from collections.abc import Mapping, Sequence

import polars as pl

from laptime.core.schemas import LINE
from laptime.formats.kernels import metrics
from laptime.formats.parsing.parts import FrameParts
from laptime.formats.parsing.sheet import Sheet
from laptime.formats.parsing.units import words_in

_TEXTS = ("suite", "kernel", "device", "dtype", "shape", "method", "run_id", "commit", "branch")
# Columns of numbers that say which row this is, or how sure it is, and measure nothing.
_NO_METRIC = re.compile(
    r"(.* )?(id|index|idx|no|number|sample|samples|repeat|rep|repetition|trial|iteration|iterations"
    r"|iters|attempt|run|seed|batch|batch size|bs|threads|dim|len|length|version|commit|sha|pr"
    r"|date|timestamp)|(.* )?(std|stddev|stdev|sd|iqr|variance|unnamed)( .*)?|size|\w"
)
SHAPE_REMEDY = " If one tells rows apart, give --map shape=COLUMN, or they count as samples."


def series_and_run(sheet: Sheet) -> pl.DataFrame:
    """Under the names that laptime's own tables give them. Absent columns are left out."""
    columns = {LINE: sheet.lines}
    if sheet.find("runat", "date"):
        columns["run_at"] = sheet.run_times()
    for field in (*_TEXTS, "committed_at"):
        if name := sheet.find(field.replace("_", "")):
            columns[field] = sheet.text(name) if field in _TEXTS else sheet.moments(name)
    return pl.DataFrame(columns)


def further_metrics(sheet: Sheet) -> list[str]:
    """The columns of numbers that nothing has read so far."""
    return [
        name
        for name in sheet.unused()
        if not _NO_METRIC.fullmatch(" ".join(words_in(sheet.title(name))))
        and sheet.is_numeric(name)
    ]


def _metric_name(sheet: Sheet, name: str) -> str:
    """If `kernel` is not spelt so, someone has restyled the header. That starts no new series."""
    title = sheet.title(name)
    is_restyled = sheet.find("kernel") and not sheet.mapped and sheet.title("kernel") != "kernel"
    return (
        title.lower().replace(" ", "_") if is_restyled and re.fullmatch(r"[\w ]+", title) else title
    )


def add_metrics(
    rows: FrameParts,
    sheet: Sheet,
    kernels: pl.DataFrame,
    names: Sequence[str],
    beside: Sequence[str],
    known: Mapping[str, tuple[str, str]] = {},
) -> None:
    """A row for each number in these columns. `known` has units and directions, by column."""
    for name in names:
        metric = _metric_name(sheet, name)
        unit, better = known.get(name) or (metrics.unit_in(metric), None)
        rows.add(
            kernels.with_columns(
                metric=pl.lit(metric),
                unit=pl.lit(unit),
                better=pl.lit(better or metrics.better(metric, unit, sheet.document.notes)),
                value=sheet.further_numbers(name, beside),
            ).filter(pl.col("value").is_finite(), pl.col("kernel").is_not_null())
        )
