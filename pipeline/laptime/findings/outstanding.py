"""Counts what needs attention now, whether or not it is new."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from laptime.archive.refusals import Refusals
from laptime.core.home import Home
from laptime.findings.health import Health, last_runs

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_COUNTS = """
    select
        (select count(*) from findings where state = 'open'),
        (select count(distinct (project, test_file, test_class, test_name)) from failing_tests),
        (select count(*) from flaky_tests)
"""


@dataclass(frozen=True)
class Outstanding:
    open_findings: int
    failing_tests: int
    flaky_tests: int
    unfinished_jobs: int
    """Jobs and configs whose last run of main is partial or an outage."""
    outdated_jobs: int
    """Those whose last run had failures that are too old to be listed."""
    held_files: int
    refused_files: int


def count_outstanding(database: "DuckDBPyConnection", home: Home) -> Outstanding:
    [(findings, failing, flaky)] = database.execute(_COUNTS).fetchall()
    jobs = Health([], [], [], [], last_runs(database))
    unfinished, outdated = len(jobs.unfinished_runs), len(jobs.outdated_runs)
    refusals = Refusals(home).all()
    held = sum(refusal.is_held for refusal in refusals)
    return Outstanding(findings, failing, flaky, unfinished, outdated, held, len(refusals) - held)
