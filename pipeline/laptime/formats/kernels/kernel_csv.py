"""laptime's own kernel CSV, or any table that `--map` makes one: a row for each kernel and run."""

from laptime.core.schemas import KERNEL_TIMINGS, MEASUREMENTS
from laptime.formats.format import Contents, sheet_format
from laptime.formats.kernels import columns, providers
from laptime.formats.parsing.parts import FrameParts
from laptime.formats.parsing.sheet import Sheet
from laptime.formats.parsing.units import is_rate_or_size, spread_columns

_STEMS = {"mean_us": ["mean"], "min_us": ["min"], "max_us": ["max"]}


def is_header(names: set[str]) -> bool:
    has_mean = any(name.startswith("mean") for name in names)
    return ("kernel" in names) + has_mean + bool(names & {"runid", "runat"}) >= 2


def read(sheet: Sheet) -> Contents:
    sheet.require("kernel")
    mean = next((name for name in sheet.mapped if name.startswith("mean")), None)
    if mean and len(sheet.positions[mean]) > 1:
        return providers.read_mapped(sheet, mean, usual_measure=mean.removeprefix("mean"))
    if mean and is_rate_or_size(sheet.title(mean)):
        return _read_as_metric(sheet, mean)
    times = spread_columns(sheet, "mean_us (or _ns, _ms, _s)", _STEMS)
    numeric = ["calls", *(column.name for column in times.values())]
    units = {column.name: column.microseconds for column in times.values()}
    timings, measurements, further = FrameParts(), FrameParts(), None
    for part in sheet.parts():
        kernels, values = columns.series_and_run(part), part.numbers(numeric, units=units)
        spread = {field: values[time.name] * time.microseconds for field, time in times.items()}
        timings.add(kernels.with_columns(calls=part.counts("calls", values["calls"]), **spread))
        further = columns.further_metrics(sheet) if further is None else further
        columns.add_metrics(measurements, part, kernels, further, numeric)
    sheet.warn_of_unused(columns.SHAPE_REMEDY)
    return Contents({KERNEL_TIMINGS: timings, **({MEASUREMENTS: measurements} if further else {})})


def _read_as_metric(sheet: Sheet, name: str) -> Contents:
    sheet.document.notes.warn(f"{sheet.header(name)} is no time, so it is read as a metric")
    rows = FrameParts()
    columns.add_metrics(rows, sheet, columns.series_and_run(sheet), [name], beside=[])
    sheet.warn_of_unused(columns.SHAPE_REMEDY)
    return Contents({MEASUREMENTS: rows})


FORMAT = sheet_format("kernel-csv", KERNEL_TIMINGS, is_header, read, ["kernel"], version=4)
