"""Test health."""

import json
from collections.abc import Callable
from typing import Annotated

from typer import Option

from laptime.cli.options import HomeOption, Owner
from laptime.cli.output import ListFormat, print_list
from laptime.cli.terminal import printable, say
from laptime.core import tabular
from laptime.core.messages import first_line
from laptime.core.tabular import Record
from laptime.core.text import counted, some_of
from laptime.findings import health as words
from laptime.findings.off_main import off_main_warnings
from laptime.findings.owners import check_owner
from laptime.warehouse.published import check_project, connect_current

_MESSAGE_WIDTH = 200
_KINDS_OF_TEST = ("failing", "flaky", "quarantined", "returnable")
_NO_REPORTS = "There is no JUnit report of the main line, so no test is known to pass or fail."


def health(
    project: Annotated[str | None, Option(help="Default: every project.")] = None,
    owner: Owner = None,
    format: ListFormat = "table",
    home: HomeOption = None,
) -> None:
    """List failing, flaky, quarantined and returnable tests, incidents and missing test files."""
    with connect_current(home) as database:
        check_project(database, project)
        for warning in check_owner(database, project, owner) + off_main_warnings(database, project):
            say(warning)
        found = words.read_health(database, project, owner)
    if format == "json":
        _print_json(found)
        if not found.last_runs:
            say(_NO_REPORTS)
        return
    lists = vars(found).values()
    names = sorted({row["project"] for rows in lists for row in rows})
    for name in names:
        own = words.Health(*([row for row in rows if row["project"] == name] for rows in lists))
        _print_project(name, own, format, owner)
    if not names:
        print(_NO_REPORTS)


def _print_json(found: words.Health) -> None:
    """One array, in which `kind` says what a row is."""
    kinds = {
        **{kind: getattr(found, kind) for kind in _KINDS_OF_TEST},
        "incident": found.incidents,
        "missing file": found.missing_files,
        "unfinished run": found.unfinished_runs,
        "outdated run": found.outdated_runs,
    }
    rows = [{"kind": kind, **row} for kind in kinds for row in kinds[kind]]
    print(
        "["
        + ",".join(f"\n{json.dumps(row, default=str, ensure_ascii=False)}" for row in rows)
        + "\n]"
    )


def _print_project(name: str, found: words.Health, format: str, owner: str | None) -> None:
    text = tabular.as_markdown if format == "markdown" else printable

    def heading(level: int, title: str) -> None:
        print(f"\n{'#' * level} {title}\n" if format == "markdown" else f"\n{title}")

    counts = [f"{len(getattr(found, kind)):,} {kind}" for kind in _KINDS_OF_TEST]
    others = ((found.incidents, "incident"), (found.missing_files, "missing file"))
    counts += [counted(len(rows), noun) for rows, noun in others if rows]
    heading(2, f"{text(name)}{f', for {text(owner)}' if owner else ''}: {', '.join(counts)}")
    for caveat in map(words.caveat, [*found.unfinished_runs, *found.outdated_runs]):
        print(f"- {text(caveat)}")
    if not found.last_runs:
        print(f"- {_NO_REPORTS}")
    for group in words.in_groups(found.failing):
        first = group[0]
        heading(3, f"Failing on main: {text(words.since(first))}")
        messages = {first_line(row["message"]) for row in group}
        if message := len(messages) == 1 and min(messages):
            print(f"- {text(tabular.shorten(message, _MESSAGE_WIDTH))}")
        if link := first["range_url"]:
            print(f"- <{link}>" if format == "markdown" else f"- {printable(link)}")
        readable = _failing_row if len(messages) == 1 else _failing_row_with_message
        _print_rows(group, readable, format, gap=bool(message or link))
    for title, rows, readable in (
        ("No longer run, but still in the repository", found.missing_files, _missing_row),
        ("Flaky", found.flaky, _flaky_row),
        ("In quarantine", found.quarantined, _quarantined_row),
        ("Disabled, but can return", found.returnable, _returnable_row),
    ):
        if rows:
            heading(3, title)
            _print_rows(rows, readable, format)
    if found.incidents:
        heading(3, "Incidents: tests that failed together, and then passed")
        print_list(found.incidents, _incident_row, format)


def _print_rows(
    rows: list[Record], readable: Callable[[Record], Record], format: str, gap: bool = False
) -> None:
    has_owners = any(row["owners"] for row in rows)

    def shown(row: Record) -> Record:
        owners = {"owners": row["owners"]} if has_owners else {}
        name = {"test": row["name"]} if "name" in row else {}
        return {**name, **readable(row), **owners}

    if gap and format == "markdown":
        print()
    print_list(rows, shown, format)


def _failing_row(row: Record) -> Record:
    return {"where": f"{row['job']} / {row['config']}", "failed for": words.state(row)}


def _failing_row_with_message(row: Record) -> Record:
    return _failing_row(row) | {"message": first_line(row["message"])}


def _missing_row(row: Record) -> Record:
    return {"id": row["missing_id"], "file": row["path"], "missing": words.absence(row)}


def _incident_row(row: Record) -> Record:
    return {
        "began": f"{row['started_at']:%Y-%m-%d %H:%M}",
        "run": row["run_id"],
        "branch": row["branch"],
        "where": some_of(row["jobs"]),
        "tests": row["test_count"],
        "message": first_line(row["message"]),
    }


def _flaky_row(row: Record) -> Record:
    return {
        "fails": words.failure_rate(row),
        "seen": row["evidence"],
        "builds lost": row["builds_lost"],
        "minutes lost": row["minutes_lost"],
        "passes since": row["passes_since"],
    }


def _quarantined_row(row: Record) -> Record:
    return {"why": row["reason"], "passes to go": row["passes_to_go"]}


def _returnable_row(row: Record) -> Record:
    return {"test": row["test_key"], "passes": row["passes"], "issue": row["issue_url"]}
