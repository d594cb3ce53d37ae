"""Test health."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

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
from laptime.findings.wording import bisection
from laptime.warehouse.published import check_project, connect_current

_MESSAGE_WIDTH = 200
_ROWS_SHOWN = 20
_COMMONEST_SHOWN = 3
_THE_REST = "`--all` lists them all."
_INCIDENTS = "Incidents: tests that failed together, and then passed"
_KINDS_OF_TEST = ("failing", "flaky", "quarantined", "returnable")
_NO_REPORTS = "There is no test report of the main line, so no test is known to pass or fail."


def health(
    project: Annotated[str | None, Option(help="Default: every project.")] = None,
    owner: Owner = None,
    show_all: Annotated[
        bool, Option("--all", help=f"List every row, and not each list's first {_ROWS_SHOWN}.")
    ] = False,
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
    printer = _Printer(format, None if show_all else _ROWS_SHOWN)
    for name in names:
        own = words.Health(*([row for row in rows if row["project"] == name] for rows in lists))
        printer.project(name, own, owner)
    if not names:
        print(_NO_REPORTS)


def _print_json(found: words.Health) -> None:
    """One array, in which `kind` says what a row is."""
    kinds = {
        **{kind: getattr(found, kind) for kind in _KINDS_OF_TEST},
        "incident": found.incidents,
        "missing file": found.missing_files,
        "unfinished run": found.unfinished_runs,
        "faulty run": found.faulty_runs,
        "outdated run": found.outdated_runs,
    }
    rows = [{"kind": kind, **row} for kind in kinds for row in kinds[kind]]
    print(
        "["
        + ",".join(f"\n{json.dumps(row, default=str, ensure_ascii=False)}" for row in rows)
        + "\n]"
    )


@dataclass(frozen=True)
class _Printer:
    format: str
    limit: int | None
    """The most rows of one list, and the most breakages."""

    def project(self, name: str, found: words.Health, owner: str | None) -> None:
        counts = [f"{len(getattr(found, kind)):,} {kind}" for kind in _KINDS_OF_TEST]
        others = ((found.incidents, "incident"), (found.missing_files, "missing file"))
        counts += [counted(len(rows), noun) for rows, noun in others if rows]
        whose = f", for {self._text(owner)}" if owner else ""
        self._heading(2, f"{self._text(name)}{whose}: {', '.join(counts)}")
        for caveat in map(words.caveat, found.runs_with_caveats):
            print(f"- {self._text(caveat)}")
        if not found.last_runs:
            print(f"- {_NO_REPORTS}")
        groups = words.in_groups(found.failing)
        for group in groups[: self.limit]:
            self._breakage(group)
        if older := self._left_out(groups):
            failures = counted(sum(map(len, older)), "failure")
            print(f"\nAnd {counted(len(older), 'older breakage')}, with {failures}. {_THE_REST}")
        for title, rows, readable in (
            ("No longer run, but still in the repository", found.missing_files, _missing_row),
            ("Flaky", found.flaky, _flaky_row),
            ("In quarantine", found.quarantined, _quarantined_row),
            ("Disabled, but can return", found.returnable, _returnable_row),
            (_INCIDENTS, found.incidents, _incident_row),
        ):
            if rows:
                self._heading(3, title)
                self._rows(rows, readable)

    def _breakage(self, group: list[Record]) -> None:
        first = group[0]
        day = first["first_failed_at"].date()
        self._heading(3, f"Failing on main since {day}: {self._text(words.since(first))}")
        messages = {first_line(row["message"]) for row in group}
        if message := len(messages) == 1 and min(messages):
            print(f"- {self._text(tabular.shorten(message, _MESSAGE_WIDTH))}")
        if culprit := bisection(first):
            print(f"- {self._text(culprit)}")
        if link := first["range_url"]:
            print(f"- <{link}>" if self.format == "markdown" else f"- {printable(link)}")
        if (message or culprit or link) and self.format == "markdown":
            print()
        self._rows(group, _failing_row if len(messages) == 1 else _failing_row_with_message)
        if self._left_out(group):
            self._summarise(group, has_one_message=len(messages) == 1)

    def _summarise(self, group: list[Record], has_one_message: bool) -> None:
        """Where a long list of failures comes from, which its first rows cannot show."""
        kinds = {"job": map(_where, group), "file": (row["test_file"] for row in group)}
        if not has_one_message:
            kinds["message"] = (first_line(row["message"]) or "(none)" for row in group)
        for noun, values in kinds.items():
            counts = Counter(values)
            commonest = ", ".join(
                f"{self._text(tabular.shorten(value, _MESSAGE_WIDTH))} ({count:,})"
                for value, count in counts.most_common(_COMMONEST_SHOWN)
            )
            lead = ", led by" if len(counts) > _COMMONEST_SHOWN else ":"
            print(f"- {counted(len(counts), noun)}{lead} {commonest}")

    def _rows(self, rows: list[Record], readable: Callable[[Record], Record]) -> None:
        has_owners = any(row.get("owners") for row in rows)

        def shown(row: Record) -> Record:
            owners = {"owners": row["owners"]} if has_owners else {}
            name = {"test": row["name"]} if "name" in row else {}
            return {**name, **readable(row), **owners}

        print_list(rows[: self.limit], shown, self.format)
        if rest := self._left_out(rows):
            print(f"\nAnd {len(rest):,} more, of {len(rows):,}. {_THE_REST}")

    def _left_out(self, items: list[Any]) -> list[Any]:
        return items[self.limit :] if self.limit else []

    def _heading(self, level: int, title: str) -> None:
        print(f"\n{'#' * level} {title}\n" if self.format == "markdown" else f"\n{title}")

    def _text(self, text: str) -> str:
        return tabular.as_markdown(text) if self.format == "markdown" else printable(text)


def _where(row: Record) -> str:
    return f"{row['job']} / {row['config']}"


def _failing_row(row: Record) -> Record:
    return {"where": _where(row), "failed for": words.state(row)}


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
