"""Dates and times, however they are spelled."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from dateutil import parser

from laptime.core.clock import as_utc, midnight
from laptime.core.errors import Ambiguous, BadInput
from laptime.core.labels import DateOrder
from laptime.core.text import shown

_YEARS = range(1970, 2200)
_IN_NAME = re.compile(r"(?<![0-9a-fA-F])((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?![0-9a-f])")
# dateutil swaps the day and the month of such a date as it sees fit, and does not say so.
_YEAR_LAST = re.compile(r"(?<![\d/.:-])(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?!\d)")
_SPREADSHEET_EPOCH = midnight(date(1899, 12, 30))
# Two defaults that differ in every part show whether the text left one out.
_DEFAULTS = (midnight(date(2000, 1, 1)), midnight(date(2004, 3, 2)))


def date_in_name(name: str) -> date | None:
    """The last date in a name or path, such as `times-2026-07-23.json` or `20230913_1`."""
    for year, _, month, day in reversed(_IN_NAME.findall(name)):
        try:
            return date(int(year), int(month), int(day))
        except ValueError:
            continue
    return None


def without_date(name: str) -> str:
    """`softmax-2026-07-23` is `softmax`."""
    is_dated = date_in_name(name) is not None
    return (_IN_NAME.sub("", name).strip("-_. ") if is_dated else name) or name


def infer_order(texts: Iterable[str]) -> DateOrder | None:
    """Whether day or month comes first, if any of a column's values gives it away."""
    for found in filter(None, map(_YEAR_LAST.search, texts)):
        if int(found[1]) > 12 or found[2] == ".":
            return "dmy"
        if int(found[3]) > 12:
            return "mdy"
    return None


def parse_moment(
    text: str, place: str, order: DateOrder | None = None, years: range = _YEARS
) -> datetime:
    """The time in UTC. A date that reads two ways is refused unless `order` settles it."""
    # Old Google Benchmark joins the day and the time with a hyphen.
    text = re.sub(r"^(\d+/\d+/\d+)-", r"\1 ", text.strip())
    found = _YEAR_LAST.search(text)
    order = order or infer_order([text])
    if found and not order and int(found[1]) != int(found[3]):
        raise Ambiguous(
            f"{shown(text)} could have the day or the month first. "
            "Say which with --date-order dmy or --date-order mdy.",
            place,
        )
    try:
        if found and int(found[1 if order == "mdy" else 3]) > 12:
            raise ValueError("the month is not where the other dates have it")
        moment = as_utc(_parse(text, day_first=bool(found) and order == "dmy"))
        if moment.year not in years:
            raise ValueError("the year is out of range")
    except (ValueError, ArithmeticError, OSError) as error:
        raise BadInput(f"{shown(text)} is not a date. Write it as 2026-07-23.", place) from error
    return moment


def from_epoch_ms(value: object) -> datetime | None:
    """None unless it is such a time."""
    if isinstance(value, int | float) and 1e11 < value < 7e12:
        return as_utc(datetime.fromtimestamp(int(value // 1000), UTC))
    return None


def _parse(text: str, day_first: bool) -> datetime:
    if re.fullmatch(r"[2-7]\d{4}([.,]\d+)?", text):
        days = float(text.replace(",", "."))
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86_400))
    if re.fullmatch(r"1\d{9}(\.\d+|\d{3})?", text):
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        first, second = (
            parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone)
            for default in _DEFAULTS
        )
    if first != second:
        raise ValueError("the date is incomplete")
    return first


def _zone(name: str | None, offset_s: int | None) -> int | None:
    if name and offset_s is None:
        raise ValueError("a zone's name does not fix its offset")
    return offset_s
