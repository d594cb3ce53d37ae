"""JUnit XML: a row for each `<testcase>`. The suites' own counts are often wrong, and unused."""

import re

import polars as pl

from laptime.core.schemas import TEST_CASES
from laptime.formats.format import Contents, Format
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.parts import Parts
from laptime.formats.tests.junit import attempts, subtests, suites, times
from laptime.formats.tests.junit.scanning import scan

OUTSIDE_ANY_TEST = "a failure lies outside any test"

_AS_SCANNED = ("test_file", "test_class", "test_name", "node_id", "outcome", "message")


def recognises(document: Document) -> bool:
    head = document.head.lstrip()
    return head.startswith("<") and re.search(r"<(\w+:)?test(suites?|case)[\s>/]", head) is not None


def read(document: Document) -> Contents:
    report = scan(document)
    document.notes.row_count = report.cases.height
    if report.stray_failure_line:
        document.notes.warn(
            f"line {report.stray_failure_line}: {OUTSIDE_ANY_TEST}, and is left out"
        )
    retries = attempts.find_retries(report.cases)
    seconds = times.case_seconds(report, document)
    seconds = subtests.own_seconds(report.cases, seconds)
    setups = {**report.setups, "suite_setup_s": times.suite_setups(report.suites, seconds)}
    shared = suites.report_fields(report.suites)

    cases = Parts()
    for offset, part in report.cases.with_offsets():
        numbers = pl.int_range(offset + 1, offset + part.height + 1, eager=True)
        columns = [
            numbers.alias("case_number"),
            seconds.slice(offset, part.height).alias("duration_s"),
            *attempts.columns(retries, part["reruns"], offset),
            *(_repeated(name, value, part.height) for name, value in shared.items() if value),
            *(_sparse(name, found, offset, part.height) for name, found in setups.items() if found),
        ]
        cases.add(part[list(_AS_SCANNED)].hstack(columns))
    return Contents(
        {TEST_CASES: cases},
        suites.started_at(report.suites, document.notes),
        suites.labels_in(report.suites, document.labels),
        may_be_empty=True,
        is_sound=True,
    )


def _repeated(name: str, value: float | str, count: int) -> pl.Series:
    return pl.Series(name, [value], TEST_CASES.column_types[name]).new_from_index(0, count)


def _sparse(name: str, by_index: dict[int, float], offset: int, count: int) -> pl.Series:
    return pl.Series(name, list(map(by_index.get, range(offset, offset + count))), pl.Float64)


FORMAT = Format("junit", TEST_CASES, recognises, read, version=5)
