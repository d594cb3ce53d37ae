"""Playwright's JSON. Its tests get the names that its JUnit report gives them.

A test's file is its spec. Each project has its own tests, named as in `[chromium] pays`. The JUnit
report shows retries only with `PLAYWRIGHT_JUNIT_INCLUDE_RETRIES=1`.
"""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from laptime.core.errors import BadInput
from laptime.core.schemas import TEST_CASES
from laptime.core.text import shown
from laptime.formats.format import Contents, Format
from laptime.formats.parsing import limits
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.values import each_as, parse_as
from laptime.formats.tests.junit.runners import in_project, plain_path
from laptime.formats.tests.report.collector import Case, Collector, Said
from laptime.formats.tests.report.suites import seconds_in

_OUTCOMES = {"expected": "passed", "unexpected": "failed"}


class _Error(BaseModel):
    message: str | None = None
    stack: str | None = None
    value: str | None = None


class _Output(BaseModel):
    text: str = ""


class _Result(BaseModel):
    status: str = ""
    duration: float = 0
    startTime: str | None = None
    error: _Error | None = None
    errors: list[_Error] = []
    stdout: list[_Output] = []
    stderr: list[_Output] = []


class _Test(BaseModel):
    status: str
    expectedStatus: str = "passed"
    projectName: str = ""
    results: list[_Result] = []


class _Spec(BaseModel):
    title: str
    tests: list[_Test]


class _Suite(BaseModel):
    title: str = ""
    file: str = ""
    specs: list[Any] = []
    suites: list[Any] = []


class _Stats(BaseModel):
    startTime: str | None = None
    duration: float = 0
    unexpected: int = 0


class _Report(BaseModel):
    suites: list[Any]
    errors: list[_Error] = []
    stats: _Stats = _Stats()


def recognises(document: Document) -> bool:
    stored = document.json_object
    return {"config", "suites"} <= stored.keys() and not {"errors", "stats"}.isdisjoint(stored)


def read(document: Document) -> Contents:
    report, cases = parse_as(_Report, document.json), Collector(document, "playwright")
    for file in each_as(_Suite, report.suites, "suites", document.notes):
        path = plain_path(file.file or file.title)
        for titles, test in _tests(file, (), document):
            cases.add(_case(path, " \u203a ".join(titles), test))
            if test.results and test.results[-1].status == "interrupted":
                # Playwright calls it skipped. It is not the test's fault, but the run is not whole.
                cases.add_stray_failure(f"test {shown(titles[-1], 200)}", "the run was interrupted")
            if test.results and not report.stats.startTime:
                cases.add_start(test.results[0].startTime)
    cases.add_start(report.stats.startTime)
    cases.add_wall_time(seconds_in(str(report.stats.duration / 1000)))
    for index, error in enumerate(report.errors):
        cases.add_stray_failure(f"errors[{index}]", error.message or error.value or "")
    cases.check_failure_count("stats.unexpected", report.stats.unexpected)
    return cases.contents()


def _tests(
    suite: _Suite, titles: tuple[str, ...], document: Document
) -> Iterator[tuple[list[str], _Test]]:
    place = f"suite {suite.title!r}"
    if len(titles) > limits.MAX_XML_DEPTH:
        raise BadInput(f"nested more than {limits.MAX_XML_DEPTH} deep", place)
    for spec in each_as(_Spec, suite.specs, f"{place}, specs", document.notes):
        yield from (([*filter(None, titles), spec.title], test) for test in spec.tests)
    for inner in each_as(_Suite, suite.suites, f"{place}, suites", document.notes):
        yield from _tests(inner, (*titles, inner.title), document)


def _case(file: str, name: str, test: _Test) -> Case:
    # In a serial group, a test is run again or skipped for another's failure.
    *before, last = (
        [x for x in test.results if x.status != "skipped"] or test.results or [_Result()]
    )
    failed = [x for x in before if x.status not in (test.expectedStatus, "interrupted")]
    outcome = _OUTCOMES.get(test.status, test.status)
    if test.status == "flaky" and last.status not in (test.expectedStatus, "interrupted"):
        failed.append(last)
    return Case(
        file,
        file,
        in_project(name, test.projectName),
        outcome,
        max(last.duration, 0) / 1000,
        _said(last),
        list(map(_said, failed)),
        # A file's own tests are listed before those of its groups, whenever they ran.
        lane=None,
    )


def _said(result: _Result) -> Said:
    first = result.error or next(iter(result.errors), _Error())
    message = (first.message or first.value or "").removeprefix("Error: ")
    if result.status == "passed":
        message = "Expected to fail, but passed."
    traces = [error.message or error.value or "" for error in result.errors] or [first.stack or ""]
    stdout, stderr = ("".join(x.text for x in pieces) for pieces in (result.stdout, result.stderr))
    return Said(message.partition("\n")[0], "\n\n".join(traces), stdout, stderr)


FORMAT = Format("playwright", TEST_CASES, recognises, read, version=3, twin_rank=1)
