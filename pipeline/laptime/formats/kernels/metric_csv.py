"""laptime's own CSV for any metric: a row for each kernel, run and metric."""

import polars as pl

from laptime.core.schemas import MEASUREMENTS
from laptime.formats.format import Contents, sheet_format
from laptime.formats.kernels import columns, metrics, providers
from laptime.formats.parsing.parts import FrameParts
from laptime.formats.parsing.sheet import Sheet

_DIRECTIONS = {
    **dict.fromkeys(("lower", "smaller", "less"), "lower"),
    **dict.fromkeys(("higher", "bigger", "larger", "more"), "higher"),
}


def is_header(names: set[str]) -> bool:
    return {"kernel", "value"} <= names and not any(n.startswith("mean") for n in names)


def read(sheet: Sheet) -> Contents:
    if "value" not in sheet.mapped:
        sheet.require("metric")
    elif len(sheet.positions["value"]) > 1:
        return providers.read_mapped(sheet, "value", usual_measure="value")
    rows = FrameParts(_measurements(part) for part in sheet.parts())
    sheet.warn_of_unused(columns.SHAPE_REMEDY)
    return Contents({MEASUREMENTS: rows})


def _measurements(sheet: Sheet) -> pl.DataFrame:
    # A column that `--map` names as the value says itself what it holds.
    title = None if sheet.find("metric") else sheet.title("value")
    stated = sheet.choices("better", _DIRECTIONS, "is neither lower nor higher")
    rows = columns.series_and_run(sheet).with_columns(
        metric=pl.lit(title) if title else sheet.text("metric"),
        unit=sheet.text("unit").fill_null(metrics.unit_in(title) if title else ""),
        better=stated.cast(pl.String),
        value=sheet.numbers(["value"])["value"],
    )
    unsaid = rows.filter(sheet.text("better").is_null()).select("metric", "unit").drop_nulls()
    guesses = [
        (metric, unit, metrics.better(metric, unit, sheet.document.notes))
        for metric, unit in unsaid.unique(maintain_order=True).rows()
    ]
    schema = dict.fromkeys(("metric", "unit", "guess"), pl.String)
    guessed = pl.DataFrame(guesses, schema, orient="row")
    rows = rows.join(guessed, on=["metric", "unit"], how="left", maintain_order="left")
    return rows.with_columns(better=pl.coalesce("better", "guess")).drop("guess")


FORMAT = sheet_format("metric-csv", MEASUREMENTS, is_header, read, ["kernel"], version=2)
