"""Prints what has changed since the last `laptime run`, and where to look."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from laptime.cli.terminal import printable
from laptime.core.files import write_atomically
from laptime.core.home import Home
from laptime.core.labels import DEFAULT
from laptime.core.messages import first_line
from laptime.core.tabular import shorten
from laptime.core.text import counted, some_of
from laptime.explorer.links import address, link
from laptime.notifications.news import FindingChange, News
from laptime.notifications.snapshot import (
    FailingTest,
    Finding,
    ListedTest,
    RefusedFile,
    UnfinishedRun,
)

_ITEMS_SHOWN = 3
_LONGEST_MESSAGE = 100
# A held file's reason ends with the command that accepts it.
_LONGEST_REASON = 300
_WHOLE_TEXT = "last-run.txt"

_FINDING_TITLES: dict[FindingChange, str] = {
    "new": "New findings",
    "reopened": "Findings that are open again",
    "confirmed": "Findings that are now confirmed",
    "recovered": "Findings that were fixed",
    "acknowledged": "Findings that were acknowledged",
    "gone": "Findings that are no longer measured, and not known to be fixed",
    "withdrawn": "Findings that the results no longer support",
}
_UNFINISHED_RUNS = "from runs where is_main and status != 'complete' order by started_at desc"
_REFUSED_FILES = "from loads where status = 'refused' order by arrived_at desc"


@dataclass(frozen=True)
class _Item:
    project: str
    text: str
    command: tuple[str, ...]
    link: str


@dataclass(frozen=True)
class _List:
    title: str
    items: list[_Item]
    command: tuple[str, ...] = ()
    """One that shows them all. What has left the marts has none."""


def print_news(home: Home, news: News, laptime: str) -> None:
    """`laptime` is how the user calls the command for this home."""
    lists = [each for each in _lists(news) if each.items]
    whole_text = home.root / _WHOLE_TEXT

    def lines(limit: int | None) -> Iterator[str]:
        yield from _introduction(news, has_lists=bool(lists))
        for each in lists:
            yield f"{each.title}: {len(each.items):,}"
            for item in each.items[:limit]:
                yield f"  {item.project}: {item.text}"
                yield f"    {laptime} {_typed(item.command)}  # {address(home, item.link)}"
            if limit and (rest := each.items[limit:]):
                command = f"cat {shlex.quote(str(whole_text))}"
                if each.command:
                    command = f"{laptime} {_typed(each.command)}"
                yield f"  and {len(rest):,} more: {command}"

    def text(limit: int | None) -> str:
        # A line break in a name must not pass for a line of laptime's own.
        return "\n".join(printable(line).replace("\n", r"\n") for line in lines(limit))

    write_atomically(whole_text, f"{text(None)}\n".encode(errors="backslashreplace"))
    print(f"\n{text(_ITEMS_SHOWN)}")


def _typed(command: tuple[str, ...]) -> str:
    """The SQL here reads better in double quotes, and has nothing that a shell would expand."""
    return f'query "{command[1]}"' if command[0] == "query" else shlex.join(command)


def _introduction(news: News, has_lists: bool) -> Iterator[str]:
    if not news.since:
        yield "There is no earlier run to compare with."
        return
    since = f"since the run of {news.since:%Y-%m-%d %H:%M} UTC"
    if has_lists or news.forgotten_projects:
        yield f"What changed {since}"
    else:
        yield f"No new finding, failing test, flaky test, partial run or refused file {since}."
    if news.forgotten_projects:
        yield f"Projects that were forgotten: {some_of(news.forgotten_projects)}"


def _lists(news: News) -> Iterator[_List]:
    """What needs attention comes first."""
    yield _List("Tests newly failing on main", _failures(news.newly_failing, True), ("health",))
    yield _findings(news, "new", "regressions")
    yield _findings(news, "reopened", "regressions")
    yield _findings(news, "confirmed", "regressions", "--confidence", "confirmed")
    yield _List("Newly flaky tests", [_test(test) for test in news.newly_flaky], ("health",))
    yield _List(
        "New partial runs and outages on main",
        [_run(run) for run in news.unfinished_runs],
        ("query", _UNFINISHED_RUNS),
    )
    for title, is_held in (("Files newly held", True), ("Files newly refused", False)):
        files = [_file(file) for file in news.refused_files if file.is_held == is_held]
        yield _List(title, files, ("query", _REFUSED_FILES))
    yield _List("Tests passing again on main", _failures(news.passing_again))
    yield _List(
        "Tests no longer listed as failing, and not seen to pass", _failures(news.no_longer_listed)
    )
    yield _findings(news, "recovered", "regressions", "--state", "recovered")
    yield _findings(news, "acknowledged", "regressions", "--state", "acknowledged")
    yield _findings(news, "gone", "regressions", "--state", "gone")
    yield _findings(news, "withdrawn")


def _findings(news: News, change: FindingChange, *command: str) -> _List:
    items = [_finding(finding, change) for finding in news.findings.get(change, ())]
    return _List(_FINDING_TITLES[change], items, command)


def _finding(finding: Finding, change: FindingChange) -> _Item:
    project, id = finding.project, finding.finding_id
    if change == "withdrawn":
        command = ("regressions", "--project", project)
        return _Item(project, finding.summary, command, link("findings", project=project))
    doubt = ", suspected" if (finding.state, finding.confidence) == ("open", "suspected") else ""
    return _Item(project, finding.summary + doubt, ("regressions", id), link("finding", id))


def _test(test: ListedTest, detail: str = "") -> _Item:
    command = ("history", test.name, "--project", test.project)
    return _Item(test.project, test.name + detail, command, link("test", *test.key))


def _failures(failures: list[FailingTest], with_message: bool = False) -> list[_Item]:
    """One item for each test, however many jobs it concerns."""
    by_test = defaultdict(list)
    for failure in failures:
        by_test[failure.key].append(failure)
    items = []
    for in_jobs in by_test.values():
        first = in_jobs[0]
        detail = f" in {some_of(map(_place, in_jobs))}"
        if with_message and not first.is_broken:
            detail += ", which may be a flake"
        if with_message and (message := first_line(first.message)):
            detail += f": {shorten(message, _LONGEST_MESSAGE)}"
        items.append(_test(first, detail))
    return items


def _run(run: UnfinishedRun) -> _Item:
    if run.status == "outage":
        fault = f"is an outage: {run.failed_count:,} of {counted(run.test_count, 'test')} failed"
    else:
        fault = (
            f"lacks {counted(run.missing_count, 'test')}" if run.missing_count else "ran no test"
        )
    return _Item(
        run.project,
        f"run {run.run_id} of {_place(run)} {fault}",
        ("query", _UNFINISHED_RUNS),
        link("run", run.project, run.run_on.isoformat(), run.run_id),
    )


def _file(file: RefusedFile) -> _Item:
    text = f"{file.name}: {shorten(first_line(file.reason), _LONGEST_REASON)}"
    return _Item(file.project, text, ("status",), link("data", file.project))


def _place(row: FailingTest | UnfinishedRun) -> str:
    return row.job if row.config == DEFAULT else f"{row.job} / {row.config}"
