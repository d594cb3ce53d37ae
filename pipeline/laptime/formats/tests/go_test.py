"""`go test -json`. Its tests get the names and the messages that gotestsum gives them.

A test's file is its package, and its time excludes its subtests.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from laptime.core.errors import BadInput
from laptime.core.schemas import TEST_CASES
from laptime.formats.format import Contents, Format
from laptime.formats.parsing import go_events
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.go_events import Event
from laptime.formats.tests.report.collector import Case, Collector, Said
from laptime.formats.tests.report.details import Part
from laptime.formats.tests.report.suites import seconds_in

_ENDINGS = ("pass", "fail", "skip")
# Before version 1.24, this is no event.
_NOT_BUILT = re.compile(r"FAIL\s+\S+ \[(build|setup) failed\]")
_VERDICT = re.compile(r"(FAIL|PASS|ok)\b.*\n?")


@dataclass
class _Package:
    """One call of its tests."""

    ended: list[Case] = field(default_factory=list)
    running: dict[str, Part] = field(default_factory=lambda: defaultdict(Part))
    """What each test has printed that has not ended."""
    printed: Part = field(default_factory=Part)


def read(document: Document) -> Contents:
    if not go_events.are_events(document):
        raise BadInput("no line is an event of `go test -json`")
    cases, packages = Collector(document), defaultdict[str, _Package](_Package)
    built, started = defaultdict[str, Part](Part), None
    for line, event in go_events.events(document):
        if event.Action == "build-output":
            built[event.ImportPath].add("" if event.Output.startswith("#") else event.Output)
        elif event.Action == "build-fail":
            cases.add_stray_failure(f"line {line}", built.pop(event.ImportPath, Part()).text)
        elif not (event.Package or event.Test or event.Time):
            if _NOT_BUILT.match(event.Output):
                cases.add_stray_failure(f"line {line}", event.Output)
        elif event.Test.startswith("Benchmark") and event.Action != "fail":
            document.notes.warn("its benchmarks are left out. Run them alone, with -run '^$'.")
        elif event.Test:
            _of_a_test(packages[event.Package], event, line)
        elif event.Action in _ENDINGS:
            _end(cases, packages.pop(event.Package, _Package()), event, line)
        else:
            packages[event.Package].printed.add(
                "" if _VERDICT.match(event.Output) else event.Output
            )
        started = started or event.Time
    cases.add_start(started)
    for name, package in packages.items():
        _end(cases, package, Event(Action="unfinished", Package=name), None)
    return cases.contents()


def _of_a_test(package: _Package, event: Event, line: int) -> None:
    if event.Action in _ENDINGS:
        printed = package.running.pop(event.Test, Part())
        said = Said("Failed", printed.text) if event.Action == "fail" else Said()
        package.ended.append(_case(event.Package, event.Test, event.Action, said))
        package.ended[-1].seconds, package.ended[-1].line = event.Elapsed, line
    elif event.Action == "run" or event.Test in package.running:
        package.running[event.Test].add(event.Output)


def _end(cases: Collector, package: _Package, event: Event, line: int | None) -> None:
    """A crash or a timeout ends the package, and not the tests that were running."""
    outcome = "pass" if event.Action == "pass" else "fail"
    for name, printed in package.running.items():
        said = Said("Failed", printed.text + package.printed.text)
        package.ended.append(_case(event.Package, name, outcome, said))
    counts, first, failures = (
        Counter(x.name for x in package.ended),
        cases.count,
        cases.failure_count,
    )
    for case in package.ended:
        # `-count` repeats a test within one call, and any failure of it stands.
        case.is_unique = counts[case.name] == 1
        cases.add(case)
    cases.add_file_time(first, seconds_in(str(event.Elapsed)))
    cases.add_wall_time(seconds_in(str(event.Elapsed)))
    if event.Action == "unfinished":
        cases.add_stray_failure(
            f"package {event.Package}", "it has no ending. Is the file cut off?"
        )
    elif event.Action == "fail" and cases.failure_count == failures:
        cases.add_stray_failure(f"line {line}", package.printed.text or f"FAIL {event.Package}")


def _case(package: str, name: str, outcome: str, said: Said) -> Case:
    return Case(package, package, name, outcome, said=said, lane=None)


def recognises(document: Document) -> bool:
    return go_events.are_events(document) and not go_events.are_of_benchmarks(document)


FORMAT = Format(
    "go-test", TEST_CASES, recognises, read, version=3, twin_rank=1, takes_json_lines=True
)
