"""Time columns whose unit is in the header, such as `mean_us` or `Avg (ns)`."""

from dataclasses import dataclass

from laptime.errors import BadInput, shown
from laptime.labels import Labels
from laptime.parsing import Sheet
from laptime.parsing.numbers import MICROSECONDS


@dataclass(frozen=True)
class TimeColumn:
    name: str
    microseconds: float


def microseconds_in(unit: object, labels: Labels, place: str) -> float:
    """The size of a file's unit, or of `--unit` where the file gives none. Never a guess."""
    name = str(unit or labels.unit or "").strip().lower()
    if name not in MICROSECONDS:
        cause = f"{shown(unit)} is not a unit of time" if unit else "the time has no unit"
        hint = "" if unit else ". Give it with --unit ns, us, ms or s."
        raise BadInput(cause + hint, place)
    return MICROSECONDS[name]


def time_column(sheet: Sheet, *stems: str, suffix: str = "") -> TimeColumn | None:
    """The column named by one of the stems, a unit if it has one, and the suffix."""
    for unit in (*MICROSECONDS, ""):
        if name := sheet.find(*(f"{stem}{unit}{suffix}" for stem in stems)):
            place = f"line {sheet.header_line}, column {sheet.header(name)}"
            return TimeColumn(name, microseconds_in(unit, sheet.document.labels, place))
    return None
