"""What has changed since the snapshot of the warehouse that `laptime run` last reported on.

The schedule, an acknowledgement or a run that failed late may have published since. Comparing
with the generation before this one would leave out what they changed.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

import duckdb

from laptime.core.errors import LaptimeError
from laptime.core.files import write_atomically
from laptime.core.home import Home
from laptime.notifications.snapshot import (
    FailingTest,
    Finding,
    ListedTest,
    RefusedFile,
    Snapshot,
    UnfinishedRun,
    take_snapshot,
)
from laptime.warehouse.publish import generations
from laptime.warehouse.published import connect, connect_within_limit, is_current, limit_memory

FindingChange = Literal[
    "new", "reopened", "confirmed", "recovered", "acknowledged", "gone", "withdrawn"
]

_LAST_PASSES = """
    select
        project, test_file, test_class, test_name, job, config,
        max(coalesce(run_at, run_on::timestamp))
    from test_case_results as results
    semi join runs
        on runs.is_main and results.project = runs.project
            and results.branch is not distinct from runs.branch
    -- A run counts on its first day, and may have gone on past midnight.
    where outcome = 'passed' and run_on >= $since::date - 1
        and test_name in (select unnest(from_json($names, '["varchar"]')))
    group by all
"""


@dataclass(frozen=True)
class News:
    since: datetime | None
    """When the earlier warehouse was published. None if this is the first."""
    findings: dict[FindingChange, list[Finding]]
    newly_failing: list[FailingTest]
    passing_again: list[FailingTest]
    no_longer_listed: list[FailingTest]
    """They left the failing tests without a pass, as deleted tests and old failures do."""
    newly_flaky: list[ListedTest]
    unfinished_runs: list[UnfinishedRun]
    refused_files: list[RefusedFile]
    forgotten_projects: list[str]


def is_reported(home: Home) -> bool:
    """Whether the record is of what is published. It can be large, and begins with the answer."""
    published = Snapshot(generation=generations.current(home))
    start = published.model_dump_json(include={"generation"}).removesuffix("}").encode()
    try:
        with _path(home).open("rb") as record:
            return record.read(len(start)) == start
    except FileNotFoundError:
        return False


def last_reported(home: Home) -> Snapshot | None:
    """Call this under the writer's lock, before the run.

    Without a record that can be read, what is published now stands in for it. If an earlier
    laptime published that, there is nothing to compare with, and so no news.
    """
    try:
        return Snapshot.model_validate_json(_path(home).read_bytes())
    except (FileNotFoundError, ValueError):
        pass
    try:
        with connect(home.root) as database:
            if not is_current(database):
                return None
            limit_memory(database, home)
            snapshot = take_snapshot(database, home)
    except (LaptimeError, duckdb.Error):
        # There is no warehouse, or a damaged one that this run replaces. All it finds is news.
        snapshot = Snapshot()
    _remember(home, snapshot)
    return snapshot


def take_news(home: Home, before: Snapshot) -> News | None:
    """Call this under the same lock, after the run. None if nothing has been published since."""
    if generations.current(home) in (None, before.generation):
        return None
    with connect_within_limit(home) as database:
        now = take_snapshot(database, home)
        news = find_news(database, before, now)
    _remember(home, now)
    return news


def _remember(home: Home, snapshot: Snapshot) -> None:
    write_atomically(_path(home), snapshot.model_dump_json())


def _path(home: Home) -> Path:
    return home.root / "last-run.json"


def find_news(database: duckdb.DuckDBPyConnection, before: Snapshot, now: Snapshot) -> News:
    """`database` is the warehouse that `now` was taken of."""
    findings: dict[FindingChange, list[Finding]] = defaultdict(list)
    for change, finding in _changed_findings(before, now):
        findings[change].append(finding)

    failed = {failure.key_in_job for failure in before.failures}
    failing = {failure.key_in_job for failure in now.failures}
    left = [f for f in before.failures if f.key_in_job not in failing and f.project in now.projects]
    passed = _passed_since_failing(database, left)
    flaky = {test.key for test in before.flaky_tests}
    unfinished = {run.key for run in before.unfinished_runs}
    refused = {file.refusal_id for file in before.refused_files}
    return News(
        since=before.published_at,
        findings=dict(findings),
        newly_failing=[failure for failure in now.failures if failure.key_in_job not in failed],
        passing_again=[failure for failure in left if failure in passed],
        no_longer_listed=[failure for failure in left if failure not in passed],
        newly_flaky=[test for test in now.flaky_tests if test.key not in flaky],
        unfinished_runs=[run for run in now.unfinished_runs if run.key not in unfinished],
        refused_files=[file for file in now.refused_files if file.refusal_id not in refused],
        forgotten_projects=[name for name in before.projects if name not in now.projects],
    )


def _changed_findings(before: Snapshot, now: Snapshot) -> Iterator[tuple[FindingChange, Finding]]:
    """More results can join or split findings, or move their start, and so change their ids."""
    present_ids = {id for finding in now.findings for id in finding.ids}
    by_id, moved_by_id = defaultdict(list), defaultdict(list)
    for finding in before.findings:
        for id in finding.ids:
            by_id[id].append(finding)
        # One that is still in its place has not moved, so a step just beside it is another.
        if present_ids.isdisjoint(finding.ids):
            for id in (*finding.ids, *finding.nearby_ids):
                moved_by_id[id].append(finding)
    matched: set[str] = set()
    for finding in now.findings:
        earlier = [each for id in finding.ids for each in by_id[id]] or [
            each for id in (*finding.ids, *finding.nearby_ids) for each in moved_by_id[id]
        ]
        matched.update(each.finding_id for each in earlier)
        if change := _change(earlier, finding):
            yield change, finding
    for finding in before.findings:
        is_lost = finding.finding_id not in matched and finding.project in now.projects
        if is_lost and finding.state == "open":
            yield "withdrawn", finding


def _change(earlier: list[Finding], finding: Finding) -> FindingChange | None:
    were_open = [each for each in earlier if each.state == "open"]
    match finding.state:
        case "open" if not earlier:
            return "new"
        case "open" if not were_open:
            return "reopened"
        case "open" if finding.confidence == "confirmed":
            return "confirmed" if all(e.confidence == "suspected" for e in were_open) else None
        case "recovered" if any(each.state in ("open", "acknowledged") for each in earlier):
            return "recovered"
        case "acknowledged" if were_open:
            return "acknowledged"
        case "gone" if were_open:
            return "gone"
        case "improved" if were_open:
            return "withdrawn"
    return None


def _passed_since_failing(
    database: duckdb.DuckDBPyConnection, failures: list[FailingTest]
) -> set[FailingTest]:
    if not failures:
        return set()
    wanted = {
        "since": min(failure.last_failed_at for failure in failures),
        "names": json.dumps([failure.test_name for failure in failures]),
    }
    last_passes = {row[:-1]: row[-1] for row in database.execute(_LAST_PASSES, wanted).fetchall()}
    return {
        failure
        for failure in failures
        if (passed_at := last_passes.get(failure.key_in_job))
        and passed_at >= failure.last_failed_at
    }
