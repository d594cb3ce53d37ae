"""The first page: what needs attention in a project, in a few lines that link to their evidence."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time
from typing import Literal

from laptime.core import clock
from laptime.core.files import write_json
from laptime.core.home import Home
from laptime.core.numbers import duration
from laptime.core.tabular import Record
from laptime.core.text import counted, some_of
from laptime.explorer.links import link
from laptime.explorer.sections import sweeps
from laptime.explorer.sections.health import key_of
from laptime.explorer.source import ProjectMarts
from laptime.findings import benchmarks, health, staleness
from laptime.findings.listing import Filter
from laptime.findings.off_main import off_main_warnings
from laptime.findings.points import SEPARATOR, STATUSES
from laptime.warehouse.published import Database

_EXAMPLES = 3
# These describe what there is, and are not expected to arrive again and again.
_UNDATED_FORMATS = ("inventory",)


@dataclass(frozen=True)
class Line:
    topic: str
    tone: Literal["bad", "warning", "good", "plain"]
    text: str
    link: str
    examples: Sequence["Example"] = ()


@dataclass(frozen=True)
class Example:
    name: str
    link: str
    remark: str


def states_before_today(home: Home, database: Database) -> dict[str, str] | None:
    """Notes each finding's state today, and returns those of the last earlier day, if any."""
    path, today = home.report / ".findings.json", str(clock.today())
    days: dict[str, dict[str, str]] = {}
    with suppress(FileNotFoundError, ValueError):
        days = json.loads(path.read_bytes())
    earlier = {day: days[day] for day in sorted(days) if day < today}
    kept = dict(list(earlier.items())[-1:])
    states = dict(database.execute("select finding_id, state from findings").fetchall())
    # Someone who may only read the home can still have a report elsewhere.
    with suppress(PermissionError):
        write_json(path, {**kept, today: states})
    return next(iter(kept.values()), None)


def is_new(finding: Record, before: dict[str, str] | None) -> bool:
    """A finding can get another id when it joins a second one."""
    ids = (finding["finding_id"], *finding["group_ids"])
    return before is not None and finding["state"] == "open" and "open" not in map(before.get, ids)


def broken_tests(project: str, found: health.Health) -> Iterator[Line]:
    page = link("health", project)
    if found.failing:
        count = counted(len(set(map(key_of, found.failing))), "test")
        examples = []
        for first, *others in health.in_groups(found.failing)[:_EXAMPLES]:
            more = len(set(map(key_of, others)) - {key_of(first)})
            remark = f"and {more:,} more, " * bool(more) + _since(first)
            examples.append(
                _test_example(project, first, remark, place=f"{first['job']} / {first['config']}")
            )
        yield Line("Broke", "bad", f"{count} failing on main", page, examples)
    elif found.unfinished_runs:
        yield Line("Broke", "warning", "No failure is known, but a last run is not whole", page)
    elif found.last_runs and not (found.runs_with_caveats or found.missing_files):
        jobs = counted(len(found.last_runs), "job")
        yield Line("Broke", "good", f"No test fails in main's last run of {jobs}", page)
    if files := found.missing_files:
        count = counted(len({file["path"] for file in files}), "test file")
        text = f"{count} no longer run, but not deleted"
        examples = [Example(x["path"], page, health.absence(x)) for x in files[:_EXAMPLES]]
        yield Line("Broke", "bad", text, page, examples)
    if runs := found.faulty_runs:
        text = f"The last run of {counted(len(runs), 'job')} has a fault outside its tests"
        examples = [_run_example(project, run, health.caveat(run)) for run in runs[:_EXAMPLES]]
        yield Line("Broke", "bad", text, page, examples)

    if runs := found.outdated_runs:
        text = f"{counted(len(runs), 'job')} stopped reporting while tests were failing"
        examples = [_run_example(project, run, health.caveat(run)) for run in runs[:_EXAMPLES]]
        yield Line("Broke", "warning", text, page, examples)


def broken_benchmarks(source: ProjectMarts) -> Iterator[Line]:
    page = link("health", source.project)
    if failing := benchmarks.failing_benchmarks(source.database, Filter(source.project)):
        fresh = [row for row in failing if row["previous_run_id"]]
        text = f"{counted(len(failing), 'benchmark')} failing or wrong on main"
        text += f", {len(fresh):,} of which passed before" * bool(fresh)
        examples = [Example(benchmarks.title(row), page, _since(row)) for row in fresh[:_EXAMPLES]]
        yield Line("Broke", "bad" if fresh else "warning", text, page, examples)


def swept_operators(source: ProjectMarts) -> Iterator[Line]:
    if outcomes := source.rows(sweeps.LAST_OUTCOMES):
        passed = sum(row["status"] == "passed" for row in outcomes)
        text = f"{passed:,} of {counted(len(outcomes), 'operator')} passed when last swept"
        tone: Literal["good", "plain"] = "good" if passed == len(outcomes) else "plain"
        yield Line("Sweeps", tone, text, link("sweeps", source.project))


def slower(project: str, findings: list[Record], statuses: dict[str, int]) -> Iterator[Line]:
    """`findings` are rows of the list. `statuses` counts the series by how they were judged."""
    page = link("findings", project=project)
    judged = sum(statuses.get(status, 0) for status in ("judged", "noisy", "two_modes"))
    if open_findings := [finding for finding in findings if finding["state"] == "open"]:
        new = [finding for finding in open_findings if finding.get("is_new")]
        examples = [
            Example(finding["title"], link("finding", finding["finding_id"]), _remark(finding))
            for finding in [*new, *(f for f in open_findings if not f.get("is_new"))][:_EXAMPLES]
        ]
        text = counted(len(open_findings), "open finding") + f", {len(new):,} new" * bool(new)
        yield Line("Slower", "bad", text, page, examples)
    elif judged:
        yield Line("Slower", "good", f"No finding is open among {judged:,} series", page)
    if unjudged := {status: count for status, count in statuses.items() if status != "judged"}:
        reasons = "; ".join(f"{count:,} {STATUSES[status]}" for status, count in unjudged.items())
        text = f"Of {sum(statuses.values()):,} series: {reasons}"
        yield Line("Not judged", "plain" if judged else "warning", text, link("unjudged", project))


def changed(project: str, breaks: list[str]) -> Iterator[Line]:
    for text in breaks[:_EXAMPLES]:
        yield Line("Changed", "warning", text, link("findings", project=project))


def flaky(project: str, found: health.Health) -> Iterator[Line]:
    if found.flaky:
        text = (
            f"{counted(len(found.flaky), 'flaky test')}, {len(found.quarantined):,} in quarantine"
        )
        examples = [
            _test_example(project, test, f"fails {health.failure_rate(test)}")
            for test in found.flaky[:_EXAMPLES]
        ]
        yield Line("Flaky", "warning", text, link("health", project), examples)
    elif found.last_runs:
        whole_runs_at = filter(None, (run["last_complete_at"] for run in found.last_runs))
        is_blind = all(map(staleness.is_stale, whole_runs_at))
        text = "No test flaked in the newest reports" + ", but no recent run is whole" * is_blind
        yield Line("Flaky", "plain" if is_blind else "good", text, link("health", project))


def partial(project: str, found: health.Health) -> Iterator[Line]:
    if runs := found.unfinished_runs:
        text = f"The last run of {counted(len(runs), 'job')} is partial or an outage"
        examples = [_run_example(project, run, health.caveat(run)) for run in runs[:_EXAMPLES]]
        yield Line("Partial", "warning", text, link("health", project), examples)


def stale(source: ProjectMarts, formats: list[Record], last_runs: list[Record]) -> Iterator[Line]:
    page = link("data", source.project)
    newest = {
        row["format"]: datetime.combine(row["newest"], time())
        for row in formats
        if row["format"] not in _UNDATED_FORMATS
    }
    if old := {name: at for name, at in newest.items() if staleness.is_stale(at)}:
        what = "Nothing new" if old == newest else f"No new {some_of(old)} data"
        yield Line("Stale", "warning", f"{what} {staleness.since(max(old.values()))}", page)
    stopped = [run for run in last_runs if staleness.is_stale(run["started_at"])]
    if stopped and len(stopped) < len(last_runs):
        examples = [
            _run_example(source.project, run, f"has not run {staleness.since(run['started_at'])}")
            for run in stopped[:_EXAMPLES]
        ]
        text = f"{counted(len(stopped), 'job')} stopped reporting"
        yield Line("Stale", "warning", text, link("runs", source.project), examples)
    for warning in off_main_warnings(source.database, source.project):
        yield Line("Stale", "warning", warning.removeprefix("Warning: "), page)


def held(source: ProjectMarts, home: Home) -> Iterator[Line]:
    for warning in staleness.file_warnings(source.database, home, source.project):
        text = warning.removeprefix("Warning: ")
        yield Line("Held", "warning", text, link("data", source.project))


def _since(failure: Record) -> str:
    return f"since {failure['first_failed_at'].date()}, {health.since(failure)}"


def _remark(finding: Record) -> str:
    culprit = finding.get("culprit") and f"culprit {finding['culprit'][:12]}"
    lost = finding.get("time_lost_s") and f"{duration(finding['time_lost_s'])} lost a run"
    words = (
        f"{finding['size']} since {finding['run_at'].date()}",
        lost,
        culprit,
        finding.get("is_new") and "new",
    )
    return ", ".join(filter(None, words))


def _test_example(project: str, test: Record, remark: str, **filters: str) -> Example:
    page = link("test", project, *key_of(test).split(SEPARATOR), **filters)
    return Example(test["name"], page, remark)


def _run_example(project: str, run: Record, remark: str) -> Example:
    job = f"{run['job']} / {run['config']}"
    return Example(job, link("run", project, str(run["run_on"]), run["run_id"], job=job), remark)
