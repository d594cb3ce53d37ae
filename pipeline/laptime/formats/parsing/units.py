"""Units of time: in a header such as `Avg (ns)`, in a row under it, or beside each value."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from laptime.core.errors import Ambiguous, BadInput
from laptime.core.labels import Labels
from laptime.core.text import shown
from laptime.formats.parsing.numbers import MICROSECONDS, stated_units
from laptime.formats.parsing.sheet import Sheet

_RATE_OR_SIZE = re.compile(
    r"\b(per (s|sec|second|[num]s|min|minute)|[kmgtp]?flops?|[kmgt]ops|[kmgt]bps|[fqrt]ps|iops"
    r"|[kmg]?hz|throughput|bandwidth|bw|speed ?up|[kmgt]i?b|bytes|memory|mem|rss|vram)\b|%"
)


@dataclass(frozen=True)
class TimeColumn:
    name: str
    microseconds: float


def microseconds_in(unit: object, labels: Labels, place: str) -> float:
    """The size of a file's unit, or of `--unit` where the file gives none. Never a guess."""
    name = str(unit or labels.unit or "").strip().lower()
    if not name:
        raise Ambiguous("the time has no unit. Give it with --unit ns, us, ms or s.", place)
    if name not in MICROSECONDS:
        raise BadInput(f"{shown(unit)} is not a unit of time", place)
    return MICROSECONDS[name]


def words_in(header: str) -> list[str]:
    """`PeakMem (MB)` and `peak_mem_mb` are both peak, mem and mb."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", header).replace("/", " per ")
    return re.findall(r"[^\W_]+|%", spaced.lower())


def time_unit_in(header: str) -> str | None:
    """The unit that a header such as `Latency (ms)` or `ns/op` states."""
    words = words_in(header)
    stated = (w for at, w in enumerate(words) if w in MICROSECONDS and "per" not in words[:at])
    return next(stated, None)


def is_rate_or_size(header: str) -> bool:
    """As `GB/s`, `tokens per ms` and `Peak (MB)` are, and `ms/token` and `GB copy (us)` are not."""
    words = words_in(header)
    is_a_time = time_unit_in(header) or words[-1:] in (["time"], ["latency"], ["duration"])
    return not is_a_time and bool(_RATE_OR_SIZE.search(" ".join(words)))


def time_column(sheet: Sheet, *stems: str, suffix: str = "") -> TimeColumn | None:
    """The column named by one of the stems, a unit if it has one, and the suffix."""
    units = {f"{stem}{unit}{suffix}": unit for unit in (*MICROSECONDS, "") for stem in stems}
    if (name := sheet.find(*units)) is None:
        return None
    unit, labels = units[name], sheet.document.labels
    if name in sheet.mapped:
        if is_rate_or_size(sheet.title(name)):
            raise BadInput(
                f"{sheet.header(name)} is a rate or a size, and no time", sheet.header_place
            )
        # `--map mean_us=latency_ms` names a field, and does not make milliseconds microseconds.
        unit = time_unit_in(sheet.title(name)) or labels.unit or unit
    if not (unit or labels.unit):
        texts = sheet.text(name).drop_nulls()
        if len(texts) and not stated_units(texts).has_nulls():
            return TimeColumn(name, 1)
    place = sheet.place(sheet.layout.header_line, name)
    return TimeColumn(name, microseconds_in(unit, labels, place))


def spread_columns(
    sheet: Sheet, mean_title: str, stems: Mapping[str, Sequence[str]], suffix: str = ""
) -> dict[str, TimeColumn]:
    """By field, of which `stems` has the spellings. Only `mean_us` must have a column."""
    found = {field: time_column(sheet, *names, suffix=suffix) for field, names in stems.items()}
    if not found["mean_us"]:
        raise BadInput(f"no column {mean_title}", sheet.header_place)
    return {field: column for field, column in found.items() if column}


def times_in_units(sheet: Sheet, values: pl.Series, units: pl.Series, name: str) -> pl.Series:
    """Microseconds, where each row has its own unit. Rows without a value need none."""
    has_value = values.is_not_null()
    stated = units.fill_null(sheet.document.labels.unit or "").str.to_lowercase()
    sizes = stated.replace_strict(MICROSECONDS, default=None, return_dtype=pl.Float64)
    for row in (has_value & sizes.is_null()).arg_true():
        place = sheet.place(line := sheet.lines[row], name)
        with sheet.document.notes.row(place, line):
            microseconds_in(units[row], sheet.document.labels, place)
    return values * sizes


def times_under_units_row(
    sheet: Sheet, names: list[str], is_units_row: pl.Series, where: pl.Series
) -> dict[str, pl.Series]:
    """Microseconds for the rows in `where`, from columns whose unit stands in a row above them."""
    values = sheet.numbers(names, where, native="point")
    times = {}
    for name in names:
        text = sheet.text(name)
        # A row that has only lost its name is no row of units.
        is_unit = is_units_row & ~text.str.contains(r"\d").fill_null(True)
        units = text.set(~is_unit, None).forward_fill()
        times[name] = times_in_units(sheet, values[name], units, name)
    return times
