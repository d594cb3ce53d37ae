"""What one published warehouse says is wrong, in a form that can be kept and compared later."""

from datetime import date, datetime
from typing import TYPE_CHECKING

from pydantic import BaseModel

from laptime.archive.refusals import Refusals
from laptime.core import clock
from laptime.core.home import Home
from laptime.findings import wording
from laptime.findings.listing import Filter, list_findings
from laptime.warehouse.publish import generations
from laptime.warehouse.published import projects, records

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_MEMBER_IDS = """
    select finding_id, list(change_id), flatten(list(nearby_ids)) from finding_members group by all
"""
_REFUSAL_IDS = "select load_id from loads where status = 'refused'"
_BY_TEST = "project, test_file, test_class, test_name"
_UNFINISHED_RUNS = """
    select *, started_at::date as run_on from runs where is_main and status != 'complete'
    order by started_at desc, project, job, config
"""


class Finding(BaseModel, frozen=True):
    project: str
    finding_id: str
    summary: str
    state: str
    confidence: str
    ids: list[str]
    """Its own, and those of its groups and changes."""
    nearby_ids: list[str]
    """Those that its changes would have if more runs moved their start by one or two."""


class ListedTest(BaseModel, frozen=True):
    project: str
    test_file: str
    test_class: str
    test_name: str
    name: str
    """As people write it."""

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.project, self.test_file, self.test_class, self.test_name


class FailingTest(ListedTest, frozen=True):
    job: str
    config: str
    last_failed_at: datetime
    is_broken: bool
    message: str | None

    @property
    def key_in_job(self) -> tuple[str, ...]:
        return *self.key, self.job, self.config


class UnfinishedRun(BaseModel, frozen=True):
    project: str
    job: str
    config: str
    run_id: str
    run_on: date
    status: str
    test_count: int
    failed_count: int
    missing_count: int

    @property
    def key(self) -> tuple[object, ...]:
        return self.project, self.job, self.config, self.run_id, self.run_on, self.status


class RefusedFile(BaseModel, frozen=True):
    project: str
    refusal_id: str
    name: str
    reason: str
    is_held: bool


class Snapshot(BaseModel, frozen=True):
    generation: str | None = None
    """None stands for a home in which nothing has been published."""
    published_at: datetime | None = None
    projects: list[str] = []
    findings: list[Finding] = []
    failures: list[FailingTest] = []
    flaky_tests: list[ListedTest] = []
    unfinished_runs: list[UnfinishedRun] = []
    """Main's partial runs and outages."""
    refused_files: list[RefusedFile] = []


def take_snapshot(database: "DuckDBPyConnection", home: Home) -> Snapshot:
    """Call this under the writer's lock, so that `database` is the home's newest generation."""
    failures = records(
        database, f"from failing_tests order by is_broken desc, {_BY_TEST}, job, config"
    )
    flaky_tests = records(database, f"from flaky_tests order by minutes_lost desc, {_BY_TEST}")
    # The folder also has what was refused after this warehouse was published.
    published_refusals = set(database.execute(_REFUSAL_IDS).fetchall())
    return Snapshot(
        generation=generations.current(home),
        published_at=clock.as_utc(generations.published_at(home)),
        projects=projects(database),
        findings=_findings(database),
        failures=[FailingTest(**row) for row in failures],
        flaky_tests=[ListedTest(**row) for row in flaky_tests],
        unfinished_runs=[UnfinishedRun(**row) for row in records(database, _UNFINISHED_RUNS)],
        refused_files=[
            RefusedFile(**vars(refusal), project=refusal.labels.project)
            for refusal in reversed(Refusals(home).all())
            if (refusal.refusal_id,) in published_refusals
        ],
    )


def member_ids(database: "DuckDBPyConnection") -> dict[str, list[list[str]]]:
    """For each finding, its changes' ids, and those that they would have a run or two away."""
    return {id: ids for id, *ids in database.execute(_MEMBER_IDS).fetchall()}


def _findings(database: "DuckDBPyConnection") -> list[Finding]:
    members = member_ids(database)
    findings = []
    for row in list_findings(database, Filter(state=None)):
        change_ids, nearby_ids = members.get(row["finding_id"], ([], []))
        findings.append(
            Finding(
                **row,
                summary=f"{wording.title(row)}, {wording.size(row)} ({row['change']})",
                ids=[row["finding_id"], *row["group_ids"], *change_ids],
                nearby_ids=nearby_ids,
            )
        )
    return findings
