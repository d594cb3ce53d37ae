"""Runs a quarantined test again when it fails. The JUnit report has every attempt."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

VERSION = 1
_CATEGORY, _MARK, _HAS_PASSED = "quarantined", "laptime_is_excused", "laptime_has_passed"
# For a list that does not say, as one that is written by hand need not.
_USUAL_RERUNS = 5


def read_reruns(text: str) -> dict[str, int | None]:
    """By node id. None for a test that settings pin in, which need not pass."""
    stored = json.loads(text)
    if stored["version"] > VERSION:
        raise ValueError(f"version {stored['version']} needs a newer pytest-laptime")
    return {
        test["node_id"]: None
        if test.get("reason") == "pinned"
        else max(int(test.get("reruns", _USUAL_RERUNS)), 0)
        for test in stored["tests"]
        if test["node_id"]
    }


class Quarantine:
    def __init__(self, reruns: dict[str, int | None], root: Path) -> None:
        self._listed = reruns
        # The code may be from before or after a file was moved. A rerun excuses no breakage, so
        # it is safe to go by the rest of the name.
        self._moved = {
            node_id.partition("::")[2]: count
            for node_id, count in reruns.items()
            if count and not (root / node_id.partition("::")[0]).exists()
        }
        self._reruns: dict[pytest.Item, int | None] = {}
        self._attempt = 0
        self._failed_phases: set[str] = set()
        self._has_closed_shared_fixture = False
        self._ran: set[str] = set()
        self._excused = Counter[str]()
        self._broken: set[str] = set()

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self._session = session

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if item.nodeid in self._listed:
            self._reruns[item] = self._listed[item.nodeid]
        elif count := self._moved.get(item.nodeid.partition("::")[2]):
            self._reruns[item] = count

    # Outermost, so that each attempt has its own time limit and its own warnings.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> Generator[None, Any, None]:
        if self._attempt or not (reruns := self._reruns.get(item)):
            yield
            return
        properties = list(item.user_properties)
        if (yield).excinfo:
            return
        try:
            while self._failed_phases and self._attempt < reruns and not item.session.shouldstop:
                self._attempt += 1
                item.user_properties[:] = properties
                # pytest remembers that a shared fixture has failed, until it is torn down.
                following = None if "setup" in self._failed_phases else nextitem
                item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        finally:
            self._attempt = 0

    def pytest_runtest_logstart(self) -> None:
        self._has_closed_shared_fixture = False
        self._failed_phases = set()

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        self._has_closed_shared_fixture |= fixturedef.scope != "function"

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        report = (yield).get_result()
        # A module's or session's teardown fails on whichever test comes last, and is not its fault.
        is_of_others = report.when == "teardown" and self._has_closed_shared_fixture
        if item not in self._reruns or is_of_others:
            return
        if self._attempt and report.skipped and type(report) is pytest.TestReport:
            report.outcome, report.longrepr = "failed", "It failed, and then did not run again."
            vars(report).pop("wasxfail", None)
        if report.failed:
            self._failed_phases.add(report.when)
        elif self._attempt and report.when == "call" and type(report) is pytest.TestReport:
            setattr(report, _HAS_PASSED, not self._failed_phases)
        reruns = self._reruns[item]
        setattr(report, _MARK, reruns is None or self._attempt < reruns)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> Generator[None, Any, None]:
        """The report stays a failure. It only counts toward neither the exit status nor `-x`."""
        if not hasattr(report, _MARK):
            yield
            return
        self._ran.add(report.nodeid)
        if not getattr(report, _MARK):
            yield
            self._broken |= {report.nodeid} if report.failed else set()
            return
        failed_count, self._session.testsfailed = self._session.testsfailed, -1
        yield
        self._session.testsfailed = failed_count
        if report.failed:
            self._excused[report.nodeid] += 1
            # pytest-xdist keeps a count of its own, and is about to add this one.
            if xdist := self._session.config.pluginmanager.get_plugin("dsession"):
                xdist.countfailures -= 1

    @pytest.hookimpl(hookwrapper=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> Generator[None, Any, None]:
        status = yield
        if report.failed and getattr(report, _HAS_PASSED, False):
            # pytest has failed it for the subtests of an earlier attempt.
            report.outcome, report.longrepr = "passed", None
            status.force_result(("passed", ".", "PASSED"))
        elif report.failed and getattr(report, _MARK, False):
            status.force_result((_CATEGORY, "q", ("QUARANTINED", {"yellow": True})))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        """Their messages may hold secrets, and are in the report."""
        failed = dict.fromkeys([*self._excused, *sorted(self._broken)])
        terminalreporter.write_line(
            f"laptime: in quarantine, {len(self._ran)} ran and {len(failed)} failed"
        )
        for node_id in failed:
            if node_id in self._broken:
                terminalreporter.write_line(f"BROKEN {node_id} - it never passed", red=True)
            else:
                is_pinned = self._listed.get(node_id, 0) is None
                why = "it is pinned" if is_pinned else "it passed when it was run again"
                terminalreporter.write_line(f"QUARANTINED {node_id} - {why}", yellow=True)
