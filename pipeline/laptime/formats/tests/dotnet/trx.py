"""Visual Studio's TRX. Results name their classes only through the definitions that follow.

A test's file is its class, without any inner class.
"""

import re
from contextlib import suppress

from laptime.core.errors import BadInput
from laptime.core.schemas import TEST_CASES
from laptime.formats.format import Contents, Format
from laptime.formats.parsing.dates import parse_moment
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.elements import Element, read_elements
from laptime.formats.stated_labels import whole_number
from laptime.formats.tests.dotnet import names
from laptime.formats.tests.report import outcomes
from laptime.formats.tests.report.collector import Case, Collector, Said
from laptime.formats.tests.report.suites import seconds_in

_RESULTS = ("UnitTestResult", "TestResult", "TestResultAggregation", "WebTestResult")
_RESULTS_OF_TOOLS = ("GenericTestResult", "ManualTestResult", "LoadTestResult")
_FAILURE_COUNTS = ("failed", "error", "timeout", "aborted")
_SPAN = re.compile(r"(?:(\d{1,4})\.)?(\d\d):(\d\d):(\d\d(?:\.\d+)?)")


class _Reader:
    def __init__(self, document: Document) -> None:
        self.cases = Collector(document)
        self._results: list[tuple[str, str, Case]] = []
        """Each with its start, and the id of its definition."""
        self._classes: dict[str, str] = {}
        self._inner_failures: dict[int, bool] = {}
        """Whether a result's inner ones have a failure, by the `id` of its element."""

    def result(self, element: Element) -> None:
        # The format leaves out a default, and that of the outcome is `Error`.
        outcome = element.get("outcome") or "Error"
        has_failed = outcomes.meaning(outcome) not in ("passed", "skipped")
        holder = element.parent
        if holder and holder.tag == "InnerResults":
            outer = id(holder.parent)
            self._inner_failures[outer] = self._inner_failures.get(outer) or has_failed
        seconds = _seconds(element.get("duration"))
        if (inner_failure := self._inner_failures.pop(id(element), None)) is not None:
            # It only sums up the rows of a data-driven test, unless it has failed by itself.
            if inner_failure or not has_failed:
                return
            seconds = 0
        said = Said(
            element.text("Output", "ErrorInfo", "Message"),
            element.text("Output", "ErrorInfo", "StackTrace"),
            element.text("Output", "StdOut"),
            element.text("Output", "StdErr"),
        ) if has_failed else Said()  # fmt: skip
        case = Case("", "", element.get("testName"), outcome, seconds, said, line=element.line)
        self._results.append((element.get("startTime"), element.get("testId").lower(), case))

    def definition(self, element: Element) -> None:
        for method in element.all("TestMethod"):
            self._classes[element.get("id").lower()] = method.get("className").split(", ")[0]

    def run(self, element: Element) -> None:
        for _, definition, case in sorted(self._results, key=lambda result: result[0]):
            case.test_class = self._classes.get(definition) or names.split(case.name)[0]
            case.file = names.file_of(case.test_class)
            case.name = names.within(case.test_class, case.name)
            self.cases.add(case)
        for times in element.all("Times"):
            self.cases.add_start(times.get("start") or times.get("creation"), times.line)
            with suppress(BadInput):
                start, end = (parse_moment(times.get(name), name) for name in ("start", "finish"))
                self.cases.add_wall_time(seconds_in(str((end - start).total_seconds())))
        for summary in element.all("ResultSummary"):
            self._summary(summary)

    def _summary(self, summary: Element) -> None:
        """A test host that crashes shows only here. xUnit.net logs its failed tests here too."""
        infos = summary.all("RunInfos", "RunInfo")
        errors = [info.text("Text") for info in infos if info.get("outcome") == "Error"]
        crashes = [text for text in errors if "test run was aborted" in text]
        outcome = outcomes.meaning(summary.get("outcome"))
        # The counts include the sums of data-driven tests, so only their being zero says anything.
        counts = (x.get(name) for x in summary.all("Counters") for name in _FAILURE_COUNTS)
        has_failed = outcome == "failed" or any(map(whole_number, counts))
        if crashes or outcome == "error" or (has_failed and not self.cases.failure_count):
            self.cases.add_stray_failure(f"line {summary.line}", "".join((crashes or errors)[:1]))


def _seconds(span: str) -> float | str:
    if not (found := _SPAN.fullmatch(span)):
        return span
    days, hours, minutes, seconds = (float(part or 0) for part in found.groups())
    return ((24 * days + hours) * 60 + minutes) * 60 + seconds


def read(document: Document) -> Contents:
    if document.xml_root != "TestRun":
        raise BadInput("its outermost element is not <TestRun>")
    reader = _Reader(document)
    readers = dict.fromkeys((*_RESULTS, *_RESULTS_OF_TOOLS), reader.result)
    others = {"UnitTest": reader.definition, "TestEntry": lambda _: None, "TestRun": reader.run}
    read_elements(document, readers | others)
    return reader.cases.contents()


def recognises(document: Document) -> bool:
    marks = ("VisualStudio/TeamTest", "<UnitTestResult")
    return document.xml_root == "TestRun" and any(mark in document.head for mark in marks)


FORMAT = Format("trx", TEST_CASES, recognises, read, version=3, twin_rank=3)
