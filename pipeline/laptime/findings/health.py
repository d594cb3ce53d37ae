"""Reading test health from the warehouse, and putting it into words."""

from dataclasses import dataclass
from itertools import groupby

from laptime.core.messages import first_line
from laptime.core.tabular import Record
from laptime.core.text import counted
from laptime.findings.owners import OWNED_BY
from laptime.findings.wording import span
from laptime.warehouse.published import Database, records

_OF_PROJECT = "project = coalesce($project, project)"
_BY_TEST = "test_file, test_class, test_name"
_ORDERS = {
    "failing": "min(first_failed_at) over (partition by group_id) desc, group_id, "
    f"has_ever_passed desc, first_failed_at, {_BY_TEST}, job, config",
    "flaky": f"minutes_lost desc, {_BY_TEST}",
    "quarantined": _BY_TEST,
    "returnable": "passes desc, test_key",
}
_INCIDENTS = f"from incidents where {_OF_PROJECT} order by project, started_at desc, incident_id"
_MISSING_FILES = f"""
    from missing_files where {_OF_PROJECT} and {OWNED_BY} and state = 'open'
    order by project, test_file, job, config
"""
_LAST_RUNS = f"""
    select
        *, max(started_at) filter (where status = 'complete') over job as last_complete_at,
        max(started_at) filter (where fault is null) over job as last_faultless_at,
        status = 'complete' and failed_count > 0
            and (project, job, config) not in (select (project, job, config) from failing_tests)
            as has_unlisted_failures
    from runs inner join (select run_key, fault from main_states) using (run_key)
    where {_OF_PROJECT}
    window job as (partition by project, job, config)
    qualify run_number = max(run_number) over job
    order by project, job, config
"""
_COUNTS = f"""
    select
        (select count(distinct (project, {_BY_TEST})) from failing_tests) as failing_tests,
        (select count(*) from flaky_tests) as flaky_tests,
        (select count(distinct (project, path)) from ({_MISSING_FILES})) as missing_files,
        count(*) filter (where status != 'complete') as unfinished_jobs,
        count(fault) as faulty_jobs,
        count(*) filter (where has_unlisted_failures) as outdated_jobs
    from ({_LAST_RUNS})
"""


@dataclass(frozen=True)
class Health:
    failing: list[Record]
    flaky: list[Record]
    quarantined: list[Record]
    returnable: list[Record]
    incidents: list[Record]
    missing_files: list[Record]
    last_runs: list[Record]
    """Main's newest run of each job and config. Without one, nothing is known to pass."""

    @property
    def unfinished_runs(self) -> list[Record]:
        return [run for run in self.last_runs if run["status"] != "complete"]

    @property
    def faulty_runs(self) -> list[Record]:
        """Those with a failure outside any test, or with a row that cannot be read."""
        return [run for run in self.last_runs if run["fault"]]

    @property
    def runs_with_caveats(self) -> list[Record]:
        wanted = (*self.unfinished_runs, *self.faulty_runs, *self.outdated_runs)
        return list({run["run_key"]: run for run in wanted}.values())

    @property
    def outdated_runs(self) -> list[Record]:
        """Those whose failures are too old to be listed, though nothing has passed since."""
        return [run for run in self.last_runs if run["has_unlisted_failures"]]


def read_health(database: Database, project: str | None = None, owner: str | None = None) -> Health:
    wanted = {"project": project, "owner": owner}
    lists = {
        kind: records(
            database,
            f"from {kind}_tests where {_OF_PROJECT} and {OWNED_BY} order by project, {order}",
            wanted,
        )
        for kind, order in _ORDERS.items()
    }
    return Health(
        **lists,
        incidents=records(database, _INCIDENTS, {"project": project}),
        missing_files=records(database, _MISSING_FILES, wanted),
        last_runs=records(database, _LAST_RUNS, {"project": project}),
    )


def count_health(database: Database) -> Record:
    """Of every project, without fetching the lists, which a bad commit can make very long."""
    [counts] = records(database, _COUNTS, {"project": None, "owner": None})
    return counts


def in_groups(failing: list[Record]) -> list[list[Record]]:
    """The failures that one commit began. The first of each has the range that it is blamed for."""
    return [list(rows) for _, rows in groupby(failing, lambda row: row["group_id"])]


def since(failure: Record) -> str:
    """For a failing test or benchmark."""
    if failure["previous_run_id"]:
        return span(failure)
    first = failure["commit"][:12] if failure["commit"] else failure["run_id"]
    return f"has never passed, from {first} on"


def state(failure: Record) -> str:
    words = [counted(failure["failing_runs"], "run")]
    if failure["last_result"] != "failed":
        words.append(
            "then an outage"
            if failure["last_result"] == "outage"
            else f"now {failure['last_result']}"
        )
    if not failure["has_ever_passed"]:
        words.append("has never passed")
    if not failure["is_broken"]:
        words.append("may be a flake")
    return ", ".join(words)


def failure_rate(flake: Record) -> str:
    low, high = flake["failure_rate_low"], flake["failure_rate_high"]
    return f"{flake['failure_rate']:.0%} ({low:.0%} to {high:.0%})"


def absence(file: Record) -> str:
    runs = counted(file["missing_runs"], "run")
    job = f"{file['job']} / {file['config']}"
    return f"{job} has lacked it for {runs}, after run {file['last_run_id']}"


def caveat(run: Record) -> str:
    """What a job's last run leaves unknown."""
    lacks = []
    if run["status"] == "outage":
        failed = f"{run['failed_count']:,} of {counted(run['test_count'], 'test')} failed"
        lacks.append(f"is an outage: {failed}, and none is taken to be broken or flaky for it")
    elif run["status"] == "partial":
        missing = run["missing_count"] and f"it lacks {counted(run['missing_count'], 'test')}"
        lacks.append(f"is partial: {missing or 'no test ran'}")
    elif run["has_unlisted_failures"]:
        failed = counted(run["failed_count"], "failed test")
        lacks.append(f"has {failed}, but is older than `health_days`, so none is listed")
    if fault := run.get("fault"):
        lacks.append(f"has a fault: {first_line(fault).rstrip('.')}")
    subject = f"The last run of {run['job']} / {run['config']}, {run['run_id']},"
    return f"{subject} {'. It also '.join(lacks)}."
