"""From a finding in the warehouse to the question that a bisection answers."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from laptime.core.errors import LaptimeError
from laptime.core.tabular import Record
from laptime.core.text import shown
from laptime.findings.listing import finding_of, list_members
from laptime.warehouse.published import is_current, records

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Another machine seldom shows a change at the same size. But one that is far smaller than the
# finding's is something else, and its commit is not the finding's culprit.
_SHARE_THAT_REPRODUCES = 1 / 3
_LEAST_MARGIN, _MOST_MARGIN = 0.02, 0.25

_FAILING_TESTS = """
    from failing_tests where $id in (group_id, name, test_name, test_class || '::' || test_name)
    order by first_failed_at, name
"""
_AWAITING = """
    select finding_id, project from findings
    where state = 'open' and confidence = 'confirmed' and commit != previous_commit
        and coalesce(bisection, 'unfinished') = 'unfinished'
    order by run_at desc, time_lost_s desc, finding_id
"""


@dataclass(frozen=True)
class Suspect:
    project: str
    good: str | None
    bad: str | None
    name: str
    metric: str | None = None
    margin: float | None = None
    finding_id: str | None = None
    """None for a failing test, and for a part of a finding that began at other commits."""


def find_suspect(database: "DuckDBPyConnection", id: str) -> Suspect:
    """`id` is that of a finding or of a change in it, or it names a failing test."""
    if members := list_members(database, id):
        return _of_finding(database, members)
    for test in records(database, _FAILING_TESTS, {"id": id}):
        return Suspect(test["project"], test["previous_commit"], test["commit"], test["name"])
    raise LaptimeError(
        f"There is no finding or failing test {shown(id)}. `laptime regressions` and "
        "`laptime health` list them. A command to run goes after `--`."
    )


def awaiting_bisection(database: "DuckDBPyConnection") -> list[Record]:
    """The open, confirmed findings that have two commits and no verdict, newest first.

    An earlier laptime's warehouse has none, since a sensor asks this and must not fail.
    """
    return records(database, _AWAITING) if is_current(database) else []


def _of_finding(database: "DuckDBPyConnection", members: list[Record]) -> Suspect:
    """Its costliest part among those that began where the finding is said to."""
    finding = finding_of(database, members[0])
    own = [member for member in members if _range(member) == _range(finding)]
    lead = (own or members)[0]
    is_shift = lead["kind"].endswith("shift")
    worse_by = lead["worse_by"] or lead["ratio"] or 1
    return Suspect(
        lead["project"],
        *_range(lead),
        name="*" if is_shift else lead["name"],
        metric=lead.get("metric") or "",
        margin=min(max((worse_by - 1) * _SHARE_THAT_REPRODUCES, _LEAST_MARGIN), _MOST_MARGIN),
        finding_id=finding["finding_id"] if own else None,
    )


def _range(row: Record) -> tuple[str | None, str | None]:
    return row["previous_commit"], row["commit"]
