"""Main's commits by jobs."""

from itertools import groupby

from laptime.explorer.parts import Parts
from laptime.explorer.source import ProjectMarts
from laptime.findings.points import TEST_PLACE

_COMMITS_IN_A_PART = 50
RECENT_PARTS = 2
"""A report in one file has only these. The last may hold a single commit."""
# A cell is a job's last run of a commit. Running it again hides neither a flake nor a new failure.
_ROWS = f"""
    with cells as (
        select
            build, {TEST_PLACE} as job, min(position) as position, count(*) as run_count,
            arg_max(states, position) as last, bool_or(state = 'newly red') as has_broken,
            bool_or(state not in ('green', 'partial')) as has_failed
        from main_states as states where project = $project group by 1, 2
    )
    select to_json({{
        commit: max(last.commit), run_id: min(last.run_id), run_at: min(last.started_at),
        subject: max(last.subject), number: max(last.commit_number),
        cells: list_sort(list({{
            job: job,
            state: case
                when last.state = 'still red' and has_broken then 'newly red'
                when last.state = 'green' and has_failed then 'flaky'
                else last.state
            end,
            day: last.run_on, run_id: last.run_id, runs: run_count,
            new: last.new_count, old: last.old_count, flakes: last.flake_count
        }}))
    }})
    from cells group by build order by min(position)
"""


def write(source: ProjectMarts, parts: Parts, only_recent: bool) -> tuple[list[str], bool]:
    """The parts from the oldest on, so that a new commit changes only the last, and whether older
    ones are left out."""
    rows = (row for (row,) in source.tuples(_ROWS))
    blocks = [
        f"[{','.join(row for _, row in block)}]"
        for _, block in groupby(enumerate(rows), lambda pair: pair[0] // _COMMITS_IN_A_PART)
    ]
    kept = blocks[-RECENT_PARTS:] if only_recent else blocks
    return [parts.add_json(block.encode()) for block in kept], len(kept) < len(blocks)
