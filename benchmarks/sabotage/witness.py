"""Holds what the real runners wrote against what the generator meant them to find."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from benchmarks.sabotage.ci import Job, highest_status
from benchmarks.sabotage.runners.base import Output, RealRunner


@dataclass(frozen=True, order=True)
class Result:
    name: str
    outcome: str
    error: str
    """Its letters only, so that errors which differ in their numbers are equal."""


def results(output: Output) -> list[Result]:
    """A report that is missing or cut has none."""
    try:
        report = ElementTree.fromstring(output.files.get("report.xml", ""))
    except ElementTree.ParseError:
        return []
    return sorted(map(_result, report.iter("testcase")))


def _result(case: ElementTree.Element) -> Result:
    name = f"{case.get('classname')} {case.get('name')}"
    endings = [ending for ending in case if ending.tag in ("failure", "error", "skipped")]
    errors = " ".join(f"{ending.get('message', '')} {ending.text}" for ending in endings)
    return Result(name, endings[0].tag if endings else "passed", re.sub("[^A-Za-z]", "", errors))


def confirm_harmless(runner: RealRunner, jobs: Sequence[Job], busy: frozenset[int]) -> None:
    """Every test ran, and only as many failed as main's red test and the flake account for."""
    for job in jobs:
        outcomes = [result.outcome for result in results(job.last)]
        excused = sum(test.is_red or test.port in busy for test in job.suite.tests)
        each = runner.results_per_test
        assert len(outcomes) == each * len(job.suite.tests), outcomes
        assert len(outcomes) - outcomes.count("passed") == each * excused, outcomes
        assert job.last.status == bool(excused), job.last.status
        assert all(attempt.status for attempt in job.attempts[:-1]), "a retry had no cause"


def confirm_broken(jobs: Sequence[Job], unchanged: Sequence[Job], is_masked: bool) -> None:
    """The break made a runner fail or leave tests out. It shows, unless it is known not to."""
    assert any(job.last.status or _passes(job) < len(job.suite.tests) for job in jobs)
    looks_the_same = _looks(jobs) == _looks(unchanged)
    assert looks_the_same == is_masked, f"masked: {is_masked}, looks the same: {looks_the_same}"


def shows_a_new_failure(jobs: Sequence[Job], unchanged: Sequence[Job]) -> bool:
    return highest_status(jobs) > highest_status(unchanged) or any(
        result.outcome != "passed" and result not in results(before.last)
        for job, before in zip(jobs, unchanged, strict=True)
        for result in results(job.last)
    )


def _passes(job: Job) -> int:
    return sum(result.outcome == "passed" for result in results(job.last))


def _looks(jobs: Sequence[Job]) -> object:
    """All that a gate is given of the last attempts, but for times and other numbers."""
    unhandled = [re.findall(r'errors="\d+"', j.last.files.get("unhandled.xml", "")) for j in jobs]
    return highest_status(jobs), [results(job.last) for job in jobs], unhandled
