"""The summary's benchmarks that fail on main: now, and at each recent commit."""

from collections.abc import Iterator

from laptime.core.tabular import Record
from laptime.exports.summary.pieces import Piece, Pieces
from laptime.gates.main.merge_base import Base
from laptime.gates.main.summary_file import as_columns, results_as_text
from laptime.gates.run.results import Results
from laptime.warehouse.judging.main_benchmarks import COMMITS, FAILURES_REACH
from laptime.warehouse.judging.main_marts import MainMarts

# The manual gives the first. Each takes a reading of every benchmark's newest result.
_COMMITS_WITH_FAILURES, _COMMITS_LISTED = 50, 2000

# A commit at which nothing gave a time has no number, and goes where its time puts it.
_COMMITS = f"""
    with results as (
        select project, is_main, commit, hash(load_id) as checksum,
            is_wrong is true or mean_us = 0 as is_faulty
        from kernel_timings
        union all select project, is_main, commit, hash(load_id), false from measurements
        union all select project, is_main, commit, hash(cases), time_us is null
        from sweep_measurements as cases
        union all
        select project, is_main, commit, hash(operators), status in ('failed', 'timeout')
        from sweep_results as operators
        union all select project, is_main, commit, hash(load_id), true
        from faults where is_of_benchmarks
    ),
    summed as (
        select commit, sum(checksum)::varchar as checksum, bool_or(is_faulty) as is_faulty
        from results where project = $project and is_main group by all
    )
    select commits.commit, run_at, checksum, is_faulty
    from ({COMMITS}) as commits
    left join summed on commits.commit is not distinct from summed.commit
    order by coalesce(run_number, max(run_number) over (order by run_at), 0), run_at, commits.commit
"""


def failures(marts: MainMarts, pieces: Pieces, has_repository: bool) -> Iterator[Piece]:
    def piece(commits: list[Record], base: Base, commit: str | None = None) -> Piece:
        """`commits` are those whose results count from that base."""
        last = max((row["run_at"] for row in commits), default=None)
        in_reach = [row for row in commits if last and row["run_at"] >= last - FAILURES_REACH]

        def make() -> Piece:
            is_sound = not any(row["is_faulty"] for row in in_reach)
            found = Results({}) if is_sound else marts.benchmark_failures(base)
            row = {"commit": commit, "before": base.before, "results": results_as_text(found)}
            return {"benchmark_failures": as_columns("benchmark_failures", [row])}

        return pieces.get([commit, base.before, in_reach], make)

    every = marts.select(_COMMITS)
    named = [row for row in every if row["commit"]]
    yield piece(every, Base())
    if named:
        yield piece(named[:-1], Base(before=named[-1]["commit"]))
    if has_repository:
        for end in range(max(len(named) - _COMMITS_WITH_FAILURES, 0), len(named)):
            commits = named[: end + 1]
            base = Base(frozenset(row["commit"] for row in commits))
            yield piece(commits, base, commits[-1]["commit"])
        listed = [{"line": "benchmarks", **row} for row in named[-_COMMITS_LISTED:]]
        yield {"commits": as_columns("commits", listed)}
