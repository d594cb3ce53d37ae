"""What the detector made of each series: its changes, or why it could not judge it."""

from laptime.findings import points

_BY_SUBJECT = """
    select kind || chr(31) || key as subject, to_json(list({item} order by {order}))
    from ({rows}) as item where project = $project group by subject order by subject
"""
_CHANGE = """{
    place: place, metric: metric, run_id: run_id, run_at: run_at, direction: direction,
    before: before, after: after, confidence: confidence, state: state, finding_id: finding_id
}"""
STATUS_COUNTS = f"""
    select status, count(*) as n from ({points.SERIES})
    where project = $project group by all order by n desc, status
"""
_STATUS = "[place, metric, status]"

CHANGES = _BY_SUBJECT.format(item=_CHANGE, order="run_at, place, metric", rows=points.CHANGES)
# Of the series in which a change could be missed.
STATUSES = _BY_SUBJECT.format(
    item=_STATUS, order=_STATUS, rows=f"from ({points.SERIES}) where status != 'judged'"
)
FORMER_KEYS = _BY_SUBJECT.format(item="former_key", order="former_key", rows=points.FORMER_KEYS)
SHIFTS = f"from ({points.SHIFTS}) where project = $project order by all"
