"""The time of each case, where it can be believed, and the time that suites take beyond them."""

import re
from typing import cast

import polars as pl

from laptime.core.errors import Ambiguous
from laptime.core.labels import DecimalMark, Labels
from laptime.core.schemas import LINE
from laptime.core.text import shown
from laptime.formats.parsing import numbers
from laptime.formats.parsing.notes import Notes
from laptime.formats.tests.report.cases import Report
from laptime.formats.tests.report.suites import (
    AMBIGUOUS_COMMA,
    LONGEST_TEST_S,
    Suites,
    seconds_per_unit,
)

# A case may outlast its suite a little, where a runner leaves set-up out of the suite's time.
_SUITE_FACTOR, _SUITE_SLACK_S = 2, 60
# Less than this is the rounding of the cases' times, and not set-up.
_NOTABLE_SETUP_S = 0.1
_SECONDS = {"h": 3600, "m": 60, "min": 60} | {u: us / 1e6 for u, us in numbers.MICROSECONDS.items()}
_WITH_UNIT = re.compile(r"(\d+(?:\.\d+)?) ?([^\W\d]+) ?")
_CLOCK = re.compile(r"(\d+):(\d\d):(\d\d(?:\.\d+)?)")
_LEFT_OUT = "The case is kept without a time."


def case_seconds(report: Report, notes: Notes, notation: Labels) -> pl.Series:
    """Null for a case whose time is faulty."""
    # Java's reporters write times in the machine's locale.
    texts = (part["time"].str.strip_chars() for part in report.cases.narrowed("time"))
    mark = notation.decimal
    parts = [_plain_seconds(part["time"], mark) for part in report.cases.narrowed("time")]
    if not mark and any(part.has_nulls() for part in parts):
        mark = numbers.infer_mark(texts)
        parts = [_plain_seconds(part["time"], mark) for part in report.cases.narrowed("time")]
    seconds = pl.concat(parts, rechunk=True)
    del parts
    if report.teardowns:
        tests, more = list(report.teardowns), pl.Series(x.time for x in report.teardowns.values())
        seconds.scatter(tests, seconds.gather(tests) + _plain_seconds(more, mark).fill_null(0))
    if notation.unit:
        seconds *= seconds_per_unit(notation)
    causes = _impossible(report.suites, seconds)
    if causes or seconds.has_nulls() or seconds.is_nan().any() or (seconds < 0).any():
        return _without_faults(report, notes, seconds, causes, mark)
    return seconds


def suite_setups(suites: Suites, seconds: pl.Series) -> dict[int, float]:
    """What each suite of one file took beyond its cases, by the index of its first case."""
    setups = {}
    for first, count, stated_s in suites.of_one_file:
        own = seconds.slice(first, count)
        if not own.has_nulls() and (setup_s := stated_s - float(own.sum())) >= _NOTABLE_SETUP_S:
            setups[first] = round(setup_s, 6)
    return setups


def _plain_seconds(texts: pl.Series, mark: DecimalMark | None) -> pl.Series:
    seconds = texts.cast(pl.Float64, strict=False)
    if mark != "comma" and not seconds.has_nulls():
        return seconds
    texts = texts.str.strip_chars()
    if not mark:
        texts = texts.set(texts.str.contains(",", literal=True), None)
    return numbers.to_floats(texts, mark or "point")


def _without_faults(
    report: Report,
    notes: Notes,
    seconds: pl.Series,
    causes: dict[int, str],
    mark: DecimalMark | None,
) -> pl.Series:
    parts = []
    for offset, part in report.cases.with_offsets():
        own = seconds.slice(offset, part.height).to_list()
        for row, (line, name, text) in enumerate(part[[LINE, "test_name", "time"]].iter_rows()):
            cause = causes.get(offset + row)
            if own[row] is not None and own[row] >= 0 and not cause:
                continue
            case = f"case {offset + row + 1}"
            place = f"line {line}" if line else case
            subject = f"the time of {shown(name)} is {shown(text)}"
            if not mark and AMBIGUOUS_COMMA.fullmatch(text.strip()):
                remedy = "Use --decimal point or --decimal comma."
                raise Ambiguous(f"{subject}, with decimals or thousands. {remedy}", place)
            if cause:
                own[row] = None
                notes.remark(place, f"{subject}, which is impossible {cause}. {_LEFT_OUT}")
            elif own[row] is None and (spelled_s := _spelled_seconds(text.strip())) is not None:
                own[row] = spelled_s
                notes.remark(place, f"{subject}, which is read as {spelled_s:g} s")
            else:
                kind = "negative" if own[row] is not None and own[row] < 0 else "not a number"
                own[row] = None
                place = f"{place}, {case}" if line else case
                notes.odd(place, f"{subject}, which is {kind}", None, _LEFT_OUT)
        parts.append(pl.Series(own, dtype=pl.Float64))
    return pl.concat(parts, rechunk=True)


def _spelled_seconds(text: str) -> float | None:
    """Go's `1m30.5s`, or a clock's `00:01:30.5`."""
    clock = _CLOCK.fullmatch(text)
    terms = list(zip(clock.groups(), "hms", strict=True)) if clock else _WITH_UNIT.findall(text)
    is_whole = clock or not _WITH_UNIT.sub("", text)
    if not (terms and is_whole and all(unit in _SECONDS for _, unit in terms)):
        return None
    seconds = sum(float(number) * _SECONDS[unit] for number, unit in terms)
    return seconds if seconds <= LONGEST_TEST_S else None


def _impossible(suites: Suites, seconds: pl.Series) -> dict[int, str]:
    """The cause for each case that cannot have taken its time, by its index."""
    causes: dict[int, str] = {}
    if cast(float, seconds.max() or 0) <= _SUITE_SLACK_S:
        return causes
    seconds = seconds.fill_nan(None)
    for first, count, suite_s in suites.innermost:
        own = seconds.slice(first, count)
        if cast(float, own.max() or 0) <= (longest_s := _SUITE_FACTOR * suite_s + _SUITE_SLACK_S):
            continue
        # Where most cases outlast their suite, it is the suite's time that is wrong.
        if 2 * (own > suite_s).sum() <= (own > 0).sum():
            cause = f"in a suite of {suite_s:g} s"
            causes |= {first + index: cause for index in (own > longest_s).arg_true()}
    return dict.fromkeys((seconds > LONGEST_TEST_S).arg_true(), "for any test") | causes
