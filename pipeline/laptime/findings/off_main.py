"""Projects whose new results are all on other branches, so that nothing of them is judged."""

from laptime.core.labels import is_unplaced
from laptime.core.text import shown
from laptime.warehouse.published import Database

# Main may rest for a few days while pull requests go on.
_QUIET_DAYS = 7

_OFF_MAIN = f"""
    with results as (
        select project, branch, is_main, started_at as run_at from runs
        union
        select project, branch, is_main, run_at from kernel_timings
        where project in (select project from kernel_timings where not is_main)
    ),
    main as (select project, max(run_at) as last_at from results where is_main group by all)
    select project, mode(branch order by branch), last_at::date
    from results left join main using (project)
    where project = coalesce(?, project) and run_at > coalesce(last_at, '-infinity')
    group by project, last_at
    having last_at is null or max(run_at) > last_at + interval {_QUIET_DAYS} day
    order by project
"""


def off_main_warnings(database: Database, project: str | None = None) -> list[str]:
    return [
        f"Warning: {name} has no run of its main line{f' since {day}' if day else ''}, so its "
        f'newest results are not judged. {_remedy(branch)} under [projects."{name}"] in '
        "laptime.toml."
        for name, branch, day in database.execute(_OFF_MAIN, [project]).fetchall()
    ]


def _remedy(branch: str) -> str:
    if is_unplaced(branch):
        return f"Those of {shown(branch)} count once their commit is on main, if you set repository"
    return f"If {shown(branch)} is that line, set main_branch"
