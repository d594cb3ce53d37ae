"""Tables that have a column for each implementation. The provider becomes the suite."""

from collections.abc import Mapping

import polars as pl

from laptime.core.errors import Ambiguous
from laptime.core.schemas import KERNEL_TIMINGS, MEASUREMENTS
from laptime.formats.format import Contents
from laptime.formats.kernels import columns, metrics
from laptime.formats.parsing.parts import FrameParts
from laptime.formats.parsing.sheet import Sheet
from laptime.formats.parsing.units import is_rate_or_size, microseconds_in, time_unit_in


def split_title(title: str) -> tuple[str, str]:
    """`Triton (fused) (Time (us))` is the provider `Triton (fused)`, and what was measured."""
    depth, title = 0, title.strip()
    for at in reversed(range(len(title)) if title.endswith(")") else ()):
        depth += {")": 1, "(": -1}.get(title[at], 0)
        if not depth:
            return title[:at].strip(), title[at + 1 : -1].strip()
    return title, ""


def is_measure(text: str) -> bool:
    """Whether it says what was measured, as `ms` and `TFLOPS` do."""
    return bool(time_unit_in(text) or is_rate_or_size(text))


def read_providers(
    sheet: Sheet, series: pl.DataFrame, providers: Mapping[int, tuple[str, str]]
) -> Contents:
    """`providers` has, by each column's position, its provider and what was measured."""
    values = sheet.by_position().numbers(list(map(str, providers)), native="point")
    timings, measurements, notes = FrameParts(), FrameParts(), sheet.document.notes
    for at, (provider, measure) in providers.items():
        stated = [pl.col("suite")] if "suite" in series.columns else []
        suite = pl.concat_str(*stated, pl.lit(provider), separator="/", ignore_nulls=True)
        # An empty cell is a size that the provider does not support.
        rows = series.with_columns(suite=suite, value=values[str(at)].fill_nan(None))
        rows = rows.drop_nulls("value")
        if unit := time_unit_in(measure):
            size = microseconds_in(unit, sheet.document.labels, sheet.header_place)
            timings.add(rows.with_columns(mean_us=pl.col("value") * size).drop("value"))
        elif measure:
            unit, better = metrics.unit_in(measure), metrics.better(measure, "", notes)
            about = {"metric": measure, "unit": unit, "better": better}
            measurements.add(rows.with_columns(**{x: pl.lit(about[x]) for x in about}))
        else:
            raise Ambiguous(
                "nothing says what its numbers are. Give --unit ns, us, ms or s for times, or "
                "name another unit, as in --map unit==GB/s.",
                sheet.header_place,
            )
    frames = {KERNEL_TIMINGS: timings, MEASUREMENTS: measurements}
    return Contents({table: rows for table, rows in frames.items() if len(rows)})


def stated_measure(sheet: Sheet) -> str:
    """What the user says of columns whose headers say nothing."""
    labels = sheet.document.labels
    return labels.constants.get("unit") or labels.unit or ""


def read_mapped(sheet: Sheet, field: str, usual_measure: str = "") -> Contents:
    """`--map` names several columns for this field."""
    providers = {}
    for at in sheet.positions[field]:
        title = sheet.layout.headers[at].strip()
        name, measure = split_title(title)
        if not is_measure(measure):
            name, measure = title, metrics.unit_in(title)
        providers[at] = name, measure or stated_measure(sheet) or usual_measure
    contents = read_providers(sheet, columns.series_and_run(sheet), providers)
    sheet.warn_of_unused(columns.SHAPE_REMEDY)
    return contents
