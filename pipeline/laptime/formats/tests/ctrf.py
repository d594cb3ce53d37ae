"""The Common Test Report Format, which has reporters for many runners.

A test's file is its `filePath`, or else its outermost suite. The status `other` is a skip.
"""

import re
from typing import Any

from pydantic import AliasChoices, BaseModel, Field

from laptime.core.schemas import TEST_CASES
from laptime.formats.format import Contents, Format
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.values import each_as, parse_as
from laptime.formats.tests.junit.runners import plain_path
from laptime.formats.tests.report import outcomes
from laptime.formats.tests.report.collector import Case, Collector, Said
from laptime.formats.tests.report.suites import seconds_in
from laptime.formats.tests.test_names import PYTEST_ID


class _Attempt(BaseModel):
    status: str = ""
    message: str | None = None
    trace: str | None = None
    stdout: list[str] | str | None = None
    stderr: list[str] | str | None = None

    @property
    def said(self) -> Said:
        return Said(self.message or "", self.trace or "", _text(self.stdout), _text(self.stderr))


class _Test(_Attempt):
    name: str
    duration: float | None = None
    # The first reporter for pytest spelt its keys as Python does.
    file: str | None = Field(
        None, validation_alias=AliasChoices("filePath", "file_path", "filepath")
    )
    raw_status: str | None = Field(None, validation_alias=AliasChoices("rawStatus", "raw_status"))
    suite: list[str] | str | None = None
    retries: int | None = None
    flaky: bool | None = None
    retryAttempts: list[_Attempt] | None = None


class _Tool(BaseModel):
    name: str = ""


class _Summary(BaseModel):
    failed: int = 0
    start: float | None = None
    stop: float | None = None


class _Results(BaseModel):
    tool: _Tool = _Tool()
    summary: _Summary = _Summary()
    tests: list[Any]


class _Report(BaseModel):
    results: _Results


def recognises(document: Document) -> bool:
    results = document.json_object.get("results")
    has_its_parts = isinstance(results, dict) and {"tool", "summary"} <= results.keys()
    return has_its_parts or document.json_object.get("reportFormat") == "CTRF"


def read(document: Document) -> Contents:
    results = parse_as(_Report, document.json).results
    cases, summary = Collector(document, results.tool.name.lower()), results.summary
    # The format says milliseconds, but the first reporter for pytest wrote every time in seconds.
    per_second = 1 if 1e9 < (summary.start or 0) < 1e10 and results.tool.name == "pytest" else 1000
    expected_failures = 0
    for test in each_as(_Test, results.tests, "results.tests", document.notes):
        cases.add(case := _case(test, per_second))
        expected_failures += (case.outcome, test.raw_status) == ("passed", "failed")
    cases.add_start(f"{summary.start:.0f}" if summary.start else None)
    if summary.start and summary.stop and (per_second == 1 or summary.start > 1e10):
        cases.add_wall_time(seconds_in(str((summary.stop - summary.start) / per_second)))
    cases.check_failure_count("results.summary.failed", summary.failed - expected_failures)
    return cases.contents()


def _case(test: _Test, per_second: int) -> Case:
    suite = test.suite if isinstance(test.suite, list) else (test.suite or "").split(" > ")
    file, test_class = test.file and plain_path(test.file), " > ".join(filter(None, suite))
    name, node_id, outcome = test.name, None, test.status
    if node := re.fullmatch(PYTEST_ID, name):
        # As pytest's JUnit report names it.
        module = node[1].removesuffix(".py").replace("/", ".")
        file, name, node_id = node[1], node[3], test.name
        test_class = ".".join([module, *filter(None, (node[2] or "").split("::"))])
    if outcome == "other":
        has_failed = outcomes.meaning(test.raw_status or "") in outcomes.FAILURES
        outcome = "failed" if has_failed else "skipped"
    earlier = [attempt.said for attempt in test.retryAttempts or () if attempt.status == "failed"]
    # A retry of a whole group runs its passing tests again too.
    is_counted = not test.retryAttempts and (outcome != "passed" or test.flaky is not False)
    retries = max(test.retries or 0, bool(test.flaky)) if is_counted else 0
    return Case(
        file or next(filter(None, suite), "unknown"),
        test_class,
        name,
        outcome,
        (test.duration or 0) / per_second,
        test.said,
        earlier,
        retries,
        node_id=node_id,
        lane=None,
    )


def _text(lines: list[str] | str | None) -> str:
    pieces = [lines] if isinstance(lines, str) else lines or []
    return "".join(piece if piece.endswith("\n") else f"{piece}\n" for piece in pieces)


FORMAT = Format("ctrf", TEST_CASES, recognises, read, version=3, twin_rank=6)
