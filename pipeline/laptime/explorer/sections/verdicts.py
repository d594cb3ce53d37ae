"""The verdicts on the runs of branches."""

from collections.abc import Iterator
from itertools import groupby

from laptime.core.messages import gist
from laptime.explorer.parts import as_json
from laptime.explorer.source import ProjectMarts

# A run of benchmarks has no `run_key`. The page makes the same key for it.
_ROWS = """
    select
        coalesce(run_key, concat_ws(chr(31), run_on, run_id, branch, commit)) as key,
        kind, name, place, metric, verdict, passes, message, evidence, owners,
        baseline, value, unit,
        if(kind = 'case', concat_ws(chr(31), test_file, test_class, test_name), null) as test
    from run_verdicts where project = $project
    qualify verdict != 'unchanged' or row_number = min(row_number) over (partition by key)
    order by key, row_number
"""


def by_run(source: ProjectMarts) -> Iterator[tuple[str, str]]:
    """Keys in order, each with its rows as JSON. What is unchanged is left out."""
    for key, rows in groupby(source.rows(_ROWS), lambda row: row.pop("key")):
        listed = [
            {**row, "gist": gist(row["message"])} for row in rows if row["verdict"] != "unchanged"
        ]
        yield key, as_json(listed).decode()
