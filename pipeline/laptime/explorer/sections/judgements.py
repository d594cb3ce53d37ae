"""What the detector made of each series: its changes, or why it could not judge it."""

from collections.abc import Iterator

from laptime.core.records import Record
from laptime.explorer.source import ProjectMarts
from laptime.findings import points

_BY_SUBJECT = """
    select kind || chr(31) || key as subject, to_json(list({item} order by {order}))
    from ({rows}) as item where project = $project group by subject order by subject
"""
_CHANGE = """{
    place: place, metric: metric, run_id: run_id, run_at: run_at, direction: direction,
    before: before, after: after, confidence: confidence, state: state, finding_id: finding_id
}"""
_COUNTS = f"""
    select status, count(*) as n from ({points.SERIES})
    where project = $project group by all order by n desc, status
"""
_UNJUDGED = f"from ({points.SERIES}) where status != 'judged'"


def changes(source: ProjectMarts) -> Iterator[tuple[str, str]]:
    sql = _BY_SUBJECT.format(item=_CHANGE, order="run_at, place, metric", rows=points.CHANGES)
    return source.tuples(sql)


def statuses(source: ProjectMarts) -> Iterator[tuple[str, str]]:
    """Of the series in which a change could be missed."""
    item = "[place, metric, status]"
    return source.tuples(_BY_SUBJECT.format(item=item, order=item, rows=_UNJUDGED))


def shifts(source: ProjectMarts) -> list[Record]:
    return source.rows(f"from ({points.SHIFTS}) where project = $project order by all")


def counts(source: ProjectMarts) -> dict[str, int]:
    """How many series have each status."""
    return dict(source.tuples(_COUNTS))


def former_keys(source: ProjectMarts) -> Iterator[tuple[str, str]]:
    sql = _BY_SUBJECT.format(item="former_key", order="former_key", rows=points.FORMER_KEYS)
    return source.tuples(sql)
