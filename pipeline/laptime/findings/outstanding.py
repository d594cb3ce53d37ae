"""Counts what needs attention now, whether or not it is new."""

from dataclasses import dataclass
from operator import itemgetter

from laptime.archive.refusals import Refusals
from laptime.core.home import Home
from laptime.core.tabular import Record
from laptime.findings.benchmarks import failing_benchmarks
from laptime.findings.health import read_health
from laptime.findings.listing import Filter
from laptime.warehouse.published import Database

_OPEN_FINDINGS = "select count(*) from findings where state = 'open'"
_TEST = itemgetter("project", "test_file", "test_class", "test_name")


@dataclass(frozen=True)
class Outstanding:
    open_findings: int
    failing_tests: int
    flaky_tests: int
    missing_files: int
    failing_benchmarks: list[Record]
    unfinished_jobs: int
    """Jobs and configs whose last run of main is partial or an outage."""
    outdated_jobs: int
    """Those whose last run had failures that are too old to be listed."""
    held_files: int
    refused_files: int


def count_outstanding(database: Database, home: Home) -> Outstanding:
    [(open_findings,)] = database.execute(_OPEN_FINDINGS).fetchall()
    health, refusals = read_health(database), Refusals(home).all()
    held = sum(refusal.is_held for refusal in refusals)
    return Outstanding(
        open_findings=open_findings,
        failing_tests=len(set(map(_TEST, health.failing))),
        flaky_tests=len(health.flaky),
        missing_files=len({(row["project"], row["path"]) for row in health.missing_files}),
        failing_benchmarks=failing_benchmarks(database, Filter()),
        unfinished_jobs=len(health.unfinished_runs),
        outdated_jobs=len(health.outdated_runs),
        held_files=held,
        refused_files=len(refusals) - held,
    )
