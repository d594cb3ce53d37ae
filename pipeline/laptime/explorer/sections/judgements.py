"""What was judged: each series' changes or why it has none, and the runs of branches."""

from collections.abc import Iterator
from itertools import groupby

from laptime.core.messages import gist
from laptime.explorer.parts import as_json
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
# A run of benchmarks has no `run_key`. The page makes the same key for it.
_VERDICTS = """
    select
        coalesce(run_key, concat_ws(chr(31), run_on, run_id, branch, commit)) as key,
        kind, name, place, metric, verdict, passes, message, evidence, owners,
        baseline, value, unit,
        if(kind = 'case', concat_ws(chr(31), test_file, test_class, test_name), null) as test
    from run_verdicts where project = $project
    qualify verdict != 'unchanged' or row_number = min(row_number) over (partition by key)
    order by key, row_number
"""


def verdicts_by_run(source: ProjectMarts) -> Iterator[tuple[str, str]]:
    """Keys in order, each with its rows as JSON. What is unchanged is left out."""
    for key, rows in groupby(source.each_row(_VERDICTS), lambda row: row.pop("key")):
        listed = [
            {**row, "gist": gist(row["message"])} for row in rows if row["verdict"] != "unchanged"
        ]
        yield key, as_json(listed).decode()
