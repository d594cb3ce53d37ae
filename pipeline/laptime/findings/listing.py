"""Reading findings from the warehouse."""

from dataclasses import asdict, dataclass
from datetime import date

from laptime.core.tabular import Record
from laptime.findings.names import FILES_OF_NAMED_TESTS, IS_NAMED, IS_TEST_NAMED
from laptime.findings.owners import OWNED_BY, is_among, with_owners
from laptime.warehouse.published import Database, records

_IS_SHIFT = "ends_with(kind, 'shift')"
_FINDINGS = f"""
    from findings
    where project = coalesce($project, project) and ({OWNED_BY} or {_IS_SHIFT})
        and state = coalesce($state, state)
        and confidence = coalesce($confidence, confidence)
        and run_at >= coalesce($since::date, run_at)
"""
_HAS_NAME = f"""(
    $name::varchar is null or {IS_NAMED}
    or (kind = 'test' and split_part(name, '::', 1) glob $name)
)"""
_MATCHING_MEMBERS = f"""
    from finding_members
    where ({_HAS_NAME} or test_file glob $name or (test_name is not null and {IS_TEST_NAMED}))
        and kind = coalesce($kind, kind) and state = coalesce($state, state)
"""
# Most tests' names begin with their file, which saves looking among all cases.
_NAMED_SERIES = f"""
    from (
        select test_file as name from test_series
        union all select kernel from kernel_series
        union all select kernel from metric_series
    )
    where {IS_NAMED} or name = split_part($name, '::', 1) limit 1
"""
# A shift has no members and no owners. It counts for a series that its fitted line makes slower by
# `min_change`, and for that series' owners.
_MATCHING_SHIFTS = f"""
    select distinct finding_id, project, kind, scope, if($owner::varchar is null, '', path) as path
    from (
        select finding_id, project, 'kernel' as kind, kernel as name, suite as path, [] as scope,
            offset_us as added, scale, baseline_us as baseline, min_change
        from kernel_run_shifts join kernel_series using (project, device)
        union all
        select finding_id, project, 'test', test_file, test_file, [job, config],
            offset_s, scale, baseline_s, min_change
        from test_run_shifts join test_series using (project, job, config)
    )
    where kind = coalesce($kind, kind) and (coalesce($name, $owner::varchar) is null or (
        ({_HAS_NAME} or (kind = 'test' and (name = split_part($name, '::', 1) or {{holds_test}})))
        and baseline * scale >= (baseline - added) * (1 + min_change)
    ))
"""
_MEMBERS = """
    from finding_members
    where $id in (finding_id, group_id) or list_contains(nearby_ids, $id)
"""

_STATES = ("open", "acknowledged", "gone", "recovered", "improved")
_KINDS = ("kernel", "metric", "test")
_OF_THE_LEAD = ("kind", "name", "change", "ratio", "worse_by", "cause")


@dataclass(frozen=True)
class Filter:
    project: str | None = None
    state: str | None = "open"
    confidence: str | None = None
    kind: str | None = None
    name: str | None = None
    since: date | None = None
    owner: str | None = None


def list_findings(database: Database, wanted: Filter) -> list[Record]:
    """For each project: kernels by time lost, metrics by relative change, and then tests."""
    parameters = asdict(wanted)
    del parameters["name"], parameters["kind"]
    findings = records(database, _FINDINGS, parameters | {"owner": wanted.owner or None})
    if wanted.name or wanted.kind:
        findings = _narrowed(database, findings, wanted)
    elif wanted.owner:
        shifts = _matching_shifts(database, wanted)
        findings = [f for f in findings if f["kind"] in _KINDS or f["finding_id"] in shifts]
    return sorted(
        findings,
        key=lambda f: (f["project"], _KINDS.index(subject(f)), *_costliest(f), f["finding_id"]),
    )


def _narrowed(database: Database, findings: list[Record], wanted: Filter) -> list[Record]:
    """The findings that have a part of this name and kind, each shown by that part.

    A name with no open finding of its own gets the shifts that slowed it, or its gate would pass.
    """
    asked = {"name": wanted.name, "kind": wanted.kind, "state": wanted.state}
    members = records(database, _MATCHING_MEMBERS, asked)
    leads = {
        member["finding_id"]: {key: member[key] for key in _OF_THE_LEAD}
        for member in reversed(in_order(members))
    }
    own = [f | leads[f["finding_id"]] for f in findings if f["finding_id"] in leads]
    states = {member["state"] for member in members}
    if wanted.name and own and (wanted.state or "open" in states):
        return own
    shifts = _matching_shifts(database, wanted)
    return own + [finding for finding in findings if finding["finding_id"] in shifts]


def _matching_shifts(database: Database, wanted: Filter) -> set[str]:
    """The ids of the shifts of this kind that slowed a series of this name and owner."""
    asked = {"name": wanted.name, "kind": wanted.kind, "owner": wanted.owner or None}
    is_of_test = wanted.name and not records(database, _NAMED_SERIES, {"name": wanted.name})
    holds_test = f"(project, name) in ({FILES_OF_NAMED_TESTS})" if is_of_test else "false"
    found = records(database, _MATCHING_SHIFTS.format(holds_test=holds_test), asked)
    if owner := wanted.owner:
        found = [row for row in with_owners(database, found) if is_among(owner, row["owners"])]
    return {row["finding_id"] for row in found}


def list_members(database: Database, id: str) -> list[Record]:
    """What an id names: the changes of a finding or a group, one change, or a shift."""
    if members := records(database, _MEMBERS, {"id": id}):
        return in_order(members)
    return [
        {**shift, "change_id": id, "place": ", ".join(shift["places"])}
        for shift in records(database, f"from findings where {_IS_SHIFT}")
        if id in shift["group_ids"]
    ]


def finding_of(database: Database, member: Record) -> Record:
    return records(database, "from findings where finding_id = ?", [member["finding_id"]])[0]


def in_order(members: list[Record]) -> list[Record]:
    """What needs attention first, and the costliest of that first."""
    return sorted(
        members, key=lambda m: (_STATES.index(m["state"]), *_costliest(m), m["name"], m["place"])
    )


def _costliest(row: Record) -> tuple[bool, float]:
    is_metric = row["kind"] == "metric"
    return is_metric, -row["worse_by" if is_metric else "time_lost_s"]


def subject(finding: Record) -> str:
    """`kernel`, `metric` or `test`, whether or not it is a shift."""
    return str(finding["kind"]).removesuffix("_shift")
