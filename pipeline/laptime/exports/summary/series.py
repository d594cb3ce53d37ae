"""Each series of the summary, with its present baseline and those at earlier commits."""

from collections.abc import Iterator
from functools import partial
from typing import get_args

from laptime.core.tabular import Record
from laptime.exports.summary.pieces import Piece, Pieces
from laptime.gates.main.summary_file import as_columns
from laptime.gates.run.series import Kind
from laptime.warehouse.judging.main_marts import MainMarts, levels_query, series_query

# A project has room for this many exact levels, which take about 5 bytes each. The manual says so.
_EXACT_LEVELS = 2**18
_SCOPES = """
    with levels as (
        select series_id, sum(hash(commit_hash, level)) as checksum from ({levels}) group by all
    )
    select
        kind, job, config, device, count(*) as size,
        sum(hash(series, levels.checksum))::varchar as checksum
    from ({series}) as series left join levels using (series_id)
    group by all order by all
"""
# Beyond the exact levels, the commits in a row whose levels are of one step share their median. A
# step is half the least change that counts, or the least that clears the noise.
_WITH_LEVELS = """
    with series as (from ({series}) where (job, config, device) = ($job, $config, $device)),
    stepped as (
        select
            levels.*,
            row_number() over (partition by series_id order by commit_order desc) as age,
            coalesce(nullif(abs(series.level), 0), 1) as anchor,
            greatest(
                ln(1 + greatest(least_change, min_delta / anchor)) / 2, min_score * noise
            ) as step_size,
            if(
                age <= $exact,
                [age],
                [sign(levels.level), round(ln(nullif(abs(levels.level), 0) / anchor) / step_size)]
            ) as step
        from ({levels}) as levels inner join series using (series_id)
    ),
    stretches as (
        select series_id, min(commit_order) as start, arg_min(commit_hash, commit_order) as commit,
            quantile_disc(level, 0.5) as level
        from (
            select *, age - row_number() over (partition by series_id, step order by age) as stretch
            from stepped
        )
        group by series_id, step, stretch
    ),
    listed as (
        select series_id, list_sort(list((start, commit, level))) as points
        from stretches group by all
    )
    select
        series.*,
        coalesce([point[2] for point in points], []) as commits,
        coalesce([point[3] for point in points], []) as levels
    from series left join listed using (series_id) order by name, series_id
"""


def by_scope(marts: MainMarts, pieces: Pieces) -> Iterator[Piece]:
    """A piece for each job and for each device."""
    scopes = [scope for kind in get_args(Kind) for scope in marts.select(_filled(_SCOPES, kind))]
    # A power of two, so that a few more series leave the other pieces as they are.
    exact = max(_EXACT_LEVELS >> sum(scope["size"] for scope in scopes).bit_length(), 1)
    for scope in scopes:
        yield pieces.get([scope, exact], partial(_piece, marts, scope, exact))


def _piece(marts: MainMarts, scope: Record, exact: int) -> Piece:
    names = {name: scope[name] for name in ("job", "config", "device")}
    rows = marts.select(_filled(_WITH_LEVELS, scope["kind"]), exact=exact, **names)
    return {"series": as_columns("series", rows)}


def _filled(sql: str, kind: Kind) -> str:
    return sql.format(series=series_query(kind), levels=levels_query(kind))
