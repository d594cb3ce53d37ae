"""Goes through a report once, and keeps what its cases and suites say."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from laptime.core.text import shown
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.xml import OnText, scan_xml
from laptime.formats.stated_labels import whole_number
from laptime.formats.tests.junit import runners
from laptime.formats.tests.junit.accounting import Accounts
from laptime.formats.tests.junit.case import FAILURE_TAGS, RERUN_TAGS, STATING, OpenCase
from laptime.formats.tests.junit.runners import Runner
from laptime.formats.tests.report import messages, outcomes
from laptime.formats.tests.report.attempt_texts import OUTPUTS
from laptime.formats.tests.report.cases import NO_NAME, Report, Teardown
from laptime.formats.tests.report.details import Part
from laptime.formats.tests.report.suites import Span, seconds_in, stated_seconds

# pytest-laptime writes these.
_NODE_ID_PROPERTY = "laptime_node_id"
_SETUP_PROPERTIES = {
    "laptime_file_setup_s": "file_setup_s",
    "laptime_session_setup_s": "session_setup_s",
}
_LABEL_PREFIX = "laptime."
_SUITE_TAGS = ("testsuite", "testsuites")


@dataclass(slots=True)
class _Suite:
    name: str = ""
    path: tuple[str, ...] = ()
    """The names of the `<testsuite>` elements that hold its cases."""
    runner: Runner = "other"
    file: str | None = None
    host: str = ""
    first_case: int = 0
    attempt: int = 1
    scope: int | None = None
    stated_s: float | None = None
    measured_s: float | None = None
    inner_s: float = 0
    has_inner: bool = False
    files: set[str | None] = field(default_factory=set)
    """Up to two of its cases' files. None stands for a case whose suite's time is no file's."""
    failed_cases: list[int] = field(default_factory=list)
    outputs: list[Part] = field(default_factory=list)
    """Gradle and Jest give what a suite printed, and not what each of its cases did."""


def scan(document: Document) -> Report:
    scanner = _Scanner(document)
    scan_xml(document, scanner.start, scanner.end)
    return scanner.finish()


class _Scanner:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._report = Report()
        self._open = [_Suite()]
        self._root: dict[str, str] = {}
        self._accounts = Accounts(document.notes)
        self._namesakes: dict[tuple[str, ...], list[_Suite]] = defaultdict(list)
        self._case: OpenCase | None = None
        self._last_class: str | None = None
        self._failed_setups: list[OpenCase] = []
        """They wait for the next case, which shows whether their class went on to run."""
        self._failed: dict[int, int] = {}
        """The index of each of pytest's failures, by the hash of its names."""

    def start(self, tag: str, attributes: dict[str, str], line: int) -> OnText | None:
        if tag == "testcase":
            self._case = OpenCase(attributes, line)
        elif tag in _SUITE_TAGS:
            self._open_suite(tag, attributes, line)
        elif tag == "property":
            self._property(attributes.get("name", ""), attributes.get("value", ""))
        elif self._case:
            return self._case.open_element(tag, attributes, self._accounts)
        elif tag in OUTPUTS:
            self._open[-1].outputs.append(output := Part(f"{OUTPUTS[tag]} of its whole suite"))
            return output.add
        elif tag in FAILURE_TAGS:
            self._accounts.add_stray_failure(line, attributes.get("message", ""))
        return None

    def end(self, tag: str) -> None:
        if tag == "testcase" and self._case:
            case, self._case = self._case, None
            if case.outcome != "passed" or not STATING.isdisjoint(case.attributes):
                case.settle_outcome(self._accounts, self._document.notes)
            if case.failures and runners.is_class_setup(case.attributes, case.texts().parts()):
                self._failed_setups.append(case)
                return
            if self._failed_setups:
                self._add_failed_setups(case)
            self._add_case(case, self._open[-1])
        elif tag in _SUITE_TAGS:
            self._add_failed_setups(None)
            self._close_suite(tag)
        elif tag in RERUN_TAGS and self._case:
            self._case.texts().open_rerun = None

    def finish(self) -> Report:
        self._add_failed_setups(None)
        [root] = self._open
        self._report.suites.wall_s = root.measured_s or root.inner_s
        return self._report

    def _add_failed_setups(self, following: OpenCase | None) -> None:
        """A class whose set-up fails runs no test. So if one follows, the set-up was retried."""
        setups, self._failed_setups = self._failed_setups, []
        for case in setups:
            own = case.attributes.get("classname")
            has_run = (
                following is not None
                and following.attributes.get("classname") == own != self._last_class
                and following.outcome != "skipped"
            )
            if has_run:
                case.outcome, case.reruns = "passed", case.reruns + 1
            last_class = self._last_class
            self._add_case(case, self._open[-1])
            self._last_class = last_class

    def _property(self, name: str, value: str) -> None:
        if self._case and name == _NODE_ID_PROPERTY:
            self._case.node_id = value
        elif self._case and (column := _SETUP_PROPERTIES.get(name)):
            self._case.setups = {**(self._case.setups or {}), column: seconds_in(value) or 0}
        elif name.startswith(_LABEL_PREFIX) and value.strip():
            self._report.suites.properties[name.removeprefix(_LABEL_PREFIX)].add(value.strip())
            if name == f"{_LABEL_PREFIX}wall_s":
                self._open[-1].measured_s = seconds_in(value)
            elif name == f"{_LABEL_PREFIX}attempt":
                self._open[-1].attempt = whole_number(value.strip()) or 1

    def _open_suite(self, tag: str, attributes: dict[str, str], line: int) -> None:
        outer, name = self._open[-1], attributes.get("name", "").strip()
        self._add_failed_setups(None)
        self._last_class = None
        if stamp := attributes.get("timestamp"):
            self._report.suites.timestamps.setdefault(stamp, line)
        outer.has_inner = True
        self._accounts.open_suite(attributes, line)
        if tag == "testsuites":
            self._root = attributes
        # xmlrunner's names end with the time at which they ran, and its files can be just `.py`.
        name = re.sub(r"-\d{14}$", "", name)
        file = (attributes.get("file") or attributes.get("filepath") or "").strip()
        file = "" if file == ".py" else file
        # Cypress names a spec's file on a suite of its own, which the spec's suites then follow.
        if name == "Root Suite":
            outer.runner, outer.file = "mocha", file or None
        host = attributes.get("hostname", outer.host)
        self._open.append(
            _Suite(
                name=name,
                path=(*outer.path, name) if tag == "testsuite" else outer.path,
                runner=runners.runner_of_suite(outer.runner, name, host, self._root),
                file=file or outer.file,
                host=host,
                first_case=self._report.count,
                stated_s=stated_seconds(attributes.get("time"), self._document.labels),
            )
        )

    def _close_suite(self, tag: str) -> None:
        suite, suites = self._open.pop(), self._report.suites
        outer, count = self._open[-1], self._report.count - suite.first_case
        self._accounts.close_suite()
        if suite.outputs:
            self._report.details.add(suite.failed_cases, suite.outputs)
            suite.outputs.clear()
        self._report.runners.add(suite.runner)
        # pytest-laptime's measure includes Python's own start, which pytest's leaves out.
        outer.inner_s += suite.measured_s or suite.stated_s or suite.inner_s
        if len(outer.files) < 2:
            outer.files |= suite.files
        if suite.runner == "mocha" and suite.file and not count:
            outer.file = suite.file
        if not (count and suite.stated_s):
            return
        span = Span(suite.first_case, count, suite.stated_s)
        if not suite.has_inner:
            suites.innermost.append(span)
        if tag == "testsuite" and len(suite.files) == 1 and None not in suite.files:
            while suites.of_one_file and suites.of_one_file[-1].first_case >= span.first_case:
                suites.of_one_file.pop()
            suites.of_one_file.append(span)

    def _add_case(self, case: OpenCase, suite: _Suite) -> None:
        get = case.attributes.get
        name, test_class, time = get("name", ""), get("classname", ""), get("time") or "0"
        self._last_class = test_class
        runner = runners.runner_of(suite.runner, test_class, name, get("status"))
        if case.node_id:
            runner = "pytest"
        self._report.runners.add(runner)
        if case.message is not None:
            case.message = case.kept_message(runner)
        if runner == "pytest" and "@" in name:
            name = runners.without_group(name)
            case.node_id = case.node_id and runners.without_group(case.node_id)
        if runner == "node":
            test_class = " > ".join(suite.path) or test_class
        if case.skip_message and runners.has_failed_to_start(runner, case.skip_message):
            case.outcome, case.message = (
                "error",
                messages.kept_message(runner, (case.skip_message, "")),
            )
            self._accounts.count_failure()
        file, node_id = self._locate(case, suite, runner, test_class, name)

        scope = None
        if not name or name.isspace():
            name, node_id = NO_NAME, None
            remark = f"a case of {shown(file)} has no name, and is kept as {NO_NAME}"
            self._document.notes.remark(f"line {case.line}", remark)
        elif runner == "playwright":
            name = runners.in_project(name, suite.host)
        elif node_id or runners.has_unique_name(runner, test_class, name, suite.name):
            scope = self._scope_of(suite) if suite.scope is None else suite.scope
        if node_id and case.outcome != "passed" and self._joins_its_test(case, node_id, time):
            return
        if len(suite.files) < 2:
            # pytest's suite is the whole session, and Surefire's holds the reruns too.
            is_of_file = not (case.reruns or (node_id and test_class not in suite.name))
            suite.files.add(file if is_of_file and runner not in ("pytest", "ctest") else None)
        self._keep_setups(case, self._report.count)
        if case.reruns or case.outcome in outcomes.FAILURES:
            suite.failed_cases.append(self._report.count)
            self._report.details.add([self._report.count], case.texts().parts())
        if case.outcome in outcomes.FAILURES:
            # Go's reports list the failures first, whenever they came.
            if not runners.is_go_test(test_class, name, suite.name):
                self._report.last_failures[file, suite.host].append(self._report.count)
        elif self._report.last_failures and case.outcome == "passed":
            self._report.outlived_failures += self._report.last_failures.pop((file, suite.host), ())
        said = case.outcome, case.message
        self._report.add(
            (case.line, file, test_class, name, node_id, *said, time, case.reruns, scope)
        )

    def _scope_of(self, suite: _Suite) -> int:
        """Suites that were merged into one file retry each other only by a higher attempt."""
        earlier = self._namesakes[suite.path]
        is_retry = earlier and all(
            other.attempt < suite.attempt and other.scope == earlier[0].scope for other in earlier
        )
        suite.scope = (earlier[0].scope or 0) if is_retry else suite.first_case
        earlier.append(suite)
        return suite.scope

    def _locate(
        self, case: OpenCase, suite: _Suite, runner: Runner, test_class: str, name: str
    ) -> tuple[str, str | None]:
        """Its file, and its node id if it is a Python test."""
        if case.node_id and (found := case.node_id.removeprefix("./").partition("::"))[0].strip():
            # A file that could not be collected has only its path.
            return found[0], "".join(found) if found[2] else None
        # pytest reports a file that it could not import under the module's name, with no class.
        dotted = test_class or (name if runner == "pytest" else "")
        stated = case.attributes.get("file", "").strip() or suite.file
        group = suite.path[0] if runner == "node" and suite.path else suite.name
        is_named_test = name.startswith("test") and name != test_class
        place = runners.locate(runner, dotted, stated, group, is_named_test)
        if place.lacks_option:
            self._document.notes.warn(
                "it names no files, so its tests are grouped by suite. For files, set jest-junit's "
                "option addFileAttribute, or JEST_JUNIT_ADD_FILE_ATTRIBUTE=true."
            )
        prefix = test_class and place.node_prefix
        return place.file, f"{prefix}::{name}" if prefix else None

    def _joins_its_test(self, case: OpenCase, node_id: str, time: str) -> bool:
        """pytest writes a second case for a test that fails and then fails in its teardown."""
        if case.outcome == "failed":
            self._failed[hash(node_id)] = self._report.count
        elif (case.message or "").startswith(("failed on teardown", "test teardown failure")):
            index = self._failed.pop(hash(node_id), None)
            if index is not None:
                said = messages.as_further(case.message or "")
                self._report.teardowns[index] = Teardown(time, said)
                self._keep_setups(case, index)
                self._report.details.add([index], case.texts().parts())
                return True
        return False

    def _keep_setups(self, case: OpenCase, index: int) -> None:
        if case.setups:
            for column, seconds in case.setups.items():
                self._report.setups[column][index] = seconds
