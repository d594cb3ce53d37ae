"""Which partition each job and config belongs to. With none, the work database builds them all."""

from collections import Counter
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from laptime.core.settings import Settings

# In tests. A partition is filled up to the first, and dealt out again once it passes the second.
_FULL, _OVERFULL = 120_000, 250_000

_SIZES = """
    select project, job, config, max(size) from (
        select project, job, config, sum(row_count) as size from raw.loads
        where table_name in ('test_cases', 'test_durations')
        group by project, job, config, table_name, measured_on, run_id, commit
        union all
        select project, job, config, count(*) from raw.test_times
        group by project, job, config, load_id
    )
    group by all
"""


class Job(NamedTuple):
    project: str
    job: str
    config: str


Layout = dict[Job, int]
"""The number of each job's partition."""


def stored(work: DuckDBPyConnection) -> Layout:
    return {Job(*job): number for *job, number in work.execute("from raw.partitions").fetchall()}


def store(work: DuckDBPyConnection, layout: Layout) -> None:
    work.execute("delete from raw.partitions")
    for job, number in layout.items():
        work.execute("insert into raw.partitions values (?, ?, ?, ?)", [*job, number])


def sizes(work: DuckDBPyConnection) -> dict[Job, int]:
    """How many tests each job has had in its largest run."""
    return {Job(*job): size for *job, size in work.execute(_SIZES).fetchall()}


def next_layout(old: Layout, sizes: dict[Job, int], settings: Settings) -> Layout:
    """A job stays where it is if it can. One that moves gets a number that `old` does not use."""
    count, total = settings.storage.partitions, sum(sizes.values())
    is_small = len(sizes) == 1 or total <= (_FULL if old else _OVERFULL)
    if not settings.cluster.scheduler and (count == 1 if count else is_small):
        return {}
    layout = {job: number for job, number in old.items() if job in sizes}
    members, filled = Counter(layout.values()), Counter[int]()
    for job, number in layout.items():
        filled[number] += sizes[job]
    if count and len(members) != min(count, len(layout)):
        layout, filled = {}, Counter()
    for number in [n for n in filled if not count and filled[n] > _OVERFULL and members[n] > 1]:
        layout = {job: other for job, other in layout.items() if other != number}
        del filled[number]

    for job in sorted(sizes.keys() - layout.keys(), key=lambda job: (-sizes[job], job)):
        emptiest = min(sorted(filled), key=filled.__getitem__, default=0)
        has_room = len(filled) == count if count else filled[emptiest] + sizes[job] <= _FULL
        unused = max([0, *old.values(), *filled]) + 1
        layout[job] = emptiest if emptiest and has_room else unused
        filled[layout[job]] += sizes[job]
    return layout
