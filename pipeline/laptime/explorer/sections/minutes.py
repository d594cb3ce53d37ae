"""The digest, and the numbers that head a project on the first page."""

from dataclasses import asdict

from laptime.core.tabular import Record
from laptime.explorer.source import ProjectMarts
from laptime.findings.digest import Digest, tables
from laptime.findings.digest.measures import Measure

_DAYS = """
    select day, purpose, sum(minutes) as minutes from ci_minutes
    where project = $project and day > $last_day - 28 group by all order by all
"""
# Of each series that the newest week has, the newest value and that of the week before.
_WEEKS = """
    with points as not materialized ({points}),
    newest as (select max(day) as last_day from points),
    series as (
        select
            arg_max(value, "at") filter (where day > last_day - 7) as now,
            arg_max(value, "at") filter (where day <= last_day - 7) as before
        from points, newest where day > last_day - 14 and value > 0 group by series
        having now is not null
    )
    select {total}(now), {total}(now) * {total}(before) / {total}(if(before > 0, now, null))
    from series
"""
_OF_MAIN = "where project = $project and is_main"
# Series that are new or gone do not move the trend.
_OTHER_HEADLINES = {
    ("Test time, over all jobs", "s", "sum"): """
        select hash(job, config, test_file) as series, snapshot_date as day, day as "at",
            duration_s as value
        from test_file_timings
        where project = $project and snapshot_name is not null and not is_aggregate
    """,
    ("A typical kernel", "s", "geomean"): f"""
        select series_id as series, run_at::date as day, run_at as "at", mean_us / 1e6 as value
        from kernel_timings {_OF_MAIN} and not is_wrong and not is_in_doubt
    """,
    ("Speed-up", "times", "geomean"): f"""
        select hash(suite, kernel, device, dtype, shape, method) as series, swept_at::date as day,
            swept_at as "at", speedup as value
        from sweep_measurements {_OF_MAIN} and isfinite(speedup)
    """,
}


def headlines(source: ProjectMarts, digest: Digest | None) -> list[Measure]:
    measures = [each for each in (digest.measures if digest else ()) if each.now is not None]
    for (name, unit, total), points in _OTHER_HEADLINES.items():
        [(now, before)] = source.tuples(_WEEKS.format(points=points, total=total))
        if now:
            measures.append(Measure(name, unit, now, before))
    return measures


def page(source: ProjectMarts, digest: Digest | None) -> Record | None:
    if not digest or not (digest.minutes or digest.owners):
        return None
    return {
        **asdict(digest),
        "measures": tables.at_a_glance(digest),
        "remedies": tables.REMEDIES,
        "days": source.rows(_DAYS, last_day=digest.last_day),
    }
