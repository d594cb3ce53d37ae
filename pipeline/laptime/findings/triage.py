"""Acknowledging findings, and taking that back."""

from collections.abc import Sequence

from laptime.archive.acknowledgements import Acknowledgement, Acknowledgements
from laptime.core import clock
from laptime.core.errors import LaptimeError, check_text
from laptime.core.home import Home
from laptime.core.text import shown
from laptime.findings.listing import list_members
from laptime.warehouse.published import Database, connect_current

_OTHER_TROUBLE = """
    select project from failing_benchmarks where failure_id = $id
    union all
    select project from missing_files where missing_id = $id
"""


def acknowledge(home: Home, ids: Sequence[str], note: str | None) -> None:
    check_text(note or "", "--note")
    with connect_current(home.root) as database:
        decisions = [_decision(database, id, note) for id in ids]
    for decision in decisions:
        Acknowledgements(home).add(decision)


def reopen(home: Home, ids: Sequence[str]) -> None:
    stored = Acknowledgements(home)
    with connect_current(home.root) as database:
        covered = {other for id in ids for other in _decision(database, id, None).covers}
    undone = [decision for decision in stored.all() if covered.intersection(decision.covers)]
    if not undone:
        raise LaptimeError("None of these is acknowledged.")
    for decision in undone:
        stored.remove(decision)


def _decision(database: Database, id: str, note: str | None) -> Acknowledgement:
    if others := database.execute(_OTHER_TROUBLE, {"id": id}).fetchall():
        return Acknowledgement(id, others[0][0], [id], note, clock.now(), True)
    if not (members := list_members(database, id)):
        raise LaptimeError(f"There is no finding {shown(id)}. `laptime regressions` lists them.")
    covers = {id}
    for member in members:
        covers.update(member.get("nearby_ids", ()))
        if id == member["finding_id"]:
            covers.update(member.get("group_ids") or [member["group_id"]])
    return Acknowledgement(id, members[0]["project"], sorted(covers), note, clock.now(), True)
