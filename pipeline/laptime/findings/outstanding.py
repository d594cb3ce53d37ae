"""Counts what needs attention now, whether or not it is new."""

from dataclasses import dataclass

from laptime.archive.refusals import Refusals
from laptime.core.home import Home
from laptime.core.tabular import Record
from laptime.findings.benchmarks import failing_benchmarks
from laptime.findings.health import count_health
from laptime.findings.listing import Filter
from laptime.warehouse.published import Database

_OPEN_FINDINGS = "select count(*) from findings where state = 'open'"


@dataclass(frozen=True)
class Outstanding:
    open_findings: int
    failing_tests: int
    flaky_tests: int
    missing_files: int
    failing_benchmarks: list[Record]
    unfinished_jobs: int
    """Jobs and configs whose last run of main is partial or an outage."""
    faulty_jobs: int
    """Those whose last run has a failure outside any test, or a row that cannot be read."""
    outdated_jobs: int
    """Those whose last run had failures that are too old to be listed."""
    held_files: int
    refused_files: int


def count_outstanding(database: Database, home: Home) -> Outstanding:
    [(open_findings,)] = database.execute(_OPEN_FINDINGS).fetchall()
    refusals = Refusals(home).all()
    held = sum(refusal.is_held for refusal in refusals)
    return Outstanding(
        **count_health(database),
        open_findings=open_findings,
        failing_benchmarks=failing_benchmarks(database, Filter()),
        held_files=held,
        refused_files=len(refusals) - held,
    )
