"""Columns of numbers, with either decimal mark and with grouped thousands."""

from collections.abc import Iterable

import polars as pl

from laptime.core.labels import DecimalMark

MICROSECONDS = {
    **dict.fromkeys(("ns", "nsec", "nsecond", "nanoseconds"), 1e-3),
    **dict.fromkeys(("us", "µs", "μs", "usec", "usecond", "microseconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "msecond", "milliseconds"), 1e3),
    **dict.fromkeys(("s", "sec", "second", "seconds"), 1e6),
}
"""Microseconds in each unit, by the spellings that profilers use."""

WITH_UNIT = rf"(?i)^(.*\d) ?({'|'.join(MICROSECONDS)})$"

_SPACERS = " \u00a0\u202f'\u2019"
MARKS: dict[DecimalMark, tuple[str, str]] = {"point": (".", ","), "comma": (",", ".")}


def to_floats(texts: pl.Series, mark: DecimalMark) -> pl.Series:
    """Null wherever a text is not a number under this decimal mark."""
    if mark == "point":
        values = texts.cast(pl.Float64, strict=False)
        if values.null_count() == texts.null_count():
            return values
    decimal, grouping = MARKS[mark]
    separator = f"[{grouping}{_SPACERS}]"
    is_grouped = rf"^[+-]?[1-9]\d{{0,2}}({separator}\d{{2,3}})*{separator}\d{{3}}([{decimal}]\d*)?$"
    text = pl.first().str.replace("\u2212", "-", literal=True)
    bare = pl.when(text.str.contains(is_grouped)).then(text.str.replace_all(separator, ""))
    plain = bare.when(~text.str.contains(grouping, literal=True)).then(text)
    value = plain.str.replace(decimal, ".", literal=True).cast(pl.Float64, strict=False)
    return texts.to_frame().select(value).to_series()


def stated_units(texts: pl.Series) -> pl.Series:
    """The microseconds in the unit of each text such as `12.5 ms`."""
    units = texts.str.extract(WITH_UNIT, 2).str.to_lowercase()
    return units.replace_strict(MICROSECONDS, default=None, return_dtype=pl.Float64)


def infer_mark(columns: Iterable[pl.Series]) -> DecimalMark | None:
    """The mark under which more of the texts are numbers; None if they do not decide."""
    lead = sum(
        to_floats(texts, "point").count() - to_floats(texts, "comma").count() for texts in columns
    )
    return None if not lead else "point" if lead > 0 else "comma"


def is_ambiguous(texts: pl.Series) -> pl.Series:
    """Whether each text, like `1,234`, is a number under both marks, and a different one."""
    return texts.str.contains(r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$")
