"""A report's rows: each case's time and attempt, and what all of them share."""

from collections.abc import Iterator, Mapping

import polars as pl

from laptime.core.labels import Labels
from laptime.core.schemas import TEST_CASES
from laptime.formats.format import Contents
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.parts import FrameParts
from laptime.formats.tests.report import attempts, subtests, suites, times
from laptime.formats.tests.report.cases import Report

_AS_SCANNED = ("test_file", "test_class", "test_name", "node_id", "outcome", "message")


def as_contents(report: Report, document: Document, notation: Labels) -> Contents:
    """`notation` has the unit and the decimal mark of its times, if the user has named them."""
    report.flush()
    document.notes.row_count = report.cases.height
    retries = attempts.find_retries(report.cases)
    seconds = times.case_seconds(report, document.notes, notation)
    seconds = subtests.own_seconds(report.cases, seconds)
    few: dict[str, Mapping[int, object]] = {
        **report.setups,
        "suite_setup_s": times.suite_setups(report.suites, seconds),
        "has_file_gone_on": dict.fromkeys(report.outlived_failures, True),
        "details": report.details.by_case,
    }
    shared = suites.report_fields(report.suites)

    cases = FrameParts()
    for offset, part in report.cases.with_offsets("reruns"):
        numbers = pl.int_range(offset + 1, offset + part.height + 1, eager=True)
        columns = [
            numbers.alias("case_number"),
            seconds.slice(offset, part.height).alias("duration_s"),
            *attempts.columns(retries, part["reruns"], offset),
            *(_repeated(name, value, part.height) for name, value in shared.items() if value),
            *(_sparse(name, found, offset, part.height) for name, found in few.items() if found),
        ]
        cases.add(pl.DataFrame(columns))
    cases.take_columns(report.cases, _AS_SCANNED)
    if further := {index: teardown.message for index, teardown in report.teardowns.items()}:
        cases = FrameParts(_with_further_failures(cases, further))
    return Contents(
        {TEST_CASES: cases},
        suites.started_at(report.suites, document.notes),
        suites.labels_in(report.suites, document.labels),
        may_be_empty=True,
        is_sound=True,
        runners=frozenset(report.runners),
        environment=suites.environment_in(report.suites, document.notes),
    )


def _with_further_failures(cases: FrameParts, further: Mapping[int, str]) -> Iterator[pl.DataFrame]:
    for offset, part in cases.with_offsets():
        more = _sparse("message", further, offset, part.height)
        yield part.with_columns((part["message"].fill_null("") + more).fill_null(part["message"]))


def _repeated(name: str, value: float | str, count: int) -> pl.Series:
    return pl.Series(name, [value], TEST_CASES.column_types[name]).new_from_index(0, count)


def _sparse(name: str, by_index: Mapping[int, object], offset: int, count: int) -> pl.Series:
    values = list(map(by_index.get, range(offset, offset + count)))
    return pl.Series(name, values, TEST_CASES.column_types[name])
