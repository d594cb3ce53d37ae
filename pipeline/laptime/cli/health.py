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
from laptime.core.records import Record
from laptime.findings import health as words
from laptime.findings.off_main import off_main_warnings
from laptime.findings.owners import check_owner
from laptime.gates.run.tests import test_name
from laptime.warehouse.published import check_project, connect, require_mart

_MESSAGE_WIDTH = 200
_NO_REPORTS = "There is no JUnit report of the main line, so no test is known to pass or fail."


def health(
    project: Annotated[str | None, Option(help="Default: every project.")] = None,
    owner: Owner = None,
    format: ListFormat = "table",
    home: HomeOption = None,
) -> None:
    """List failing, flaky, quarantined and returnable tests."""
    with connect(home) as database:
        require_mart(database, "failing_tests")
        check_project(database, project)
        check_owner(database, project, owner)
        found = words.read_health(database, project, owner)
        for warning in off_main_warnings(database, project):
            say(warning)
    if format == "json":
        _print_json(found)
        if not found.last_runs:
            say(_NO_REPORTS)
        return
    lists = (found.failing, found.flaky, found.quarantined, found.returnable, found.last_runs)
    names = sorted({row["project"] for rows in lists for row in rows})
    for name in names:
        own = words.Health(*([row for row in rows if row["project"] == name] for rows in lists))
        _print_project(name, own, format, owner)
    if not names:
        print(_NO_REPORTS)


def _print_json(found: words.Health) -> None:
    """One array, in which `kind` says what a row is."""
    kinds = {**vars(found), "unfinished run": found.unfinished_runs}
    kinds["outdated run"] = found.outdated_runs
    rows = [{"kind": kind, **row} for kind in kinds if kind != "last_runs" for row in kinds[kind]]
    print(
        "["
        + ",".join(f"\n{json.dumps(row, default=str, ensure_ascii=False)}" for row in rows)
        + "\n]"
    )


def _print_project(name: str, found: words.Health, format: str, owner: str | None) -> None:
    text = tabular.as_markdown if format == "markdown" else printable

    def heading(level: int, title: str) -> None:
        print(f"\n{'#' * level} {title}\n" if format == "markdown" else f"\n{title}")

    counts = [f"{len(rows):,} {kind}" for kind, rows in vars(found).items() if kind != "last_runs"]
    heading(2, f"{text(name)}{f', for {text(owner)}' if owner else ''}: {', '.join(counts)}")
    for caveat in map(words.caveat, [*found.unfinished_runs, *found.outdated_runs]):
        print(f"- {text(caveat)}")
    if not found.last_runs:
        print(f"- {_NO_REPORTS}")
    for group in words.in_groups(found.failing):
        first = group[0]
        heading(3, f"Failing on main: {text(words.since(first))}")
        if message := first_line(first["message"]):
            print(f"- {text(tabular.shorten(message, _MESSAGE_WIDTH))}")
        if link := first["range_url"]:
            print(f"- <{link}>" if format == "markdown" else f"- {printable(link)}")
        _print_rows(group, _failing_row, format, gap=bool(message or link))
    for title, rows, readable in (
        ("Flaky", found.flaky, _flaky_row),
        ("In quarantine", found.quarantined, _quarantined_row),
        ("Disabled, but can return", found.returnable, _returnable_row),
    ):
        if rows:
            heading(3, title)
            _print_rows(rows, readable, format)


def _print_rows(
    rows: list[Record], readable: Callable[[Record], Record], format: str, gap: bool = False
) -> None:
    has_owners = any(row["owners"] for row in rows)

    def shown(row: Record) -> Record:
        owners = {"owners": row["owners"]} if has_owners else {}
        return {"test": test_name(row), **readable(row), **owners}

    if gap and format == "markdown":
        print()
    print_list(rows, shown, format)


def _failing_row(row: Record) -> Record:
    return {"where": f"{row['job']} / {row['config']}", "failed for": words.state(row)}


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
    return {"passes": row["passes"], "issue": row["issue_url"]}
