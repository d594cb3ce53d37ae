"""What a period cost, and how well it went."""

from dataclasses import dataclass
from typing import Literal

from laptime.core.numbers import duration, number, percent
from laptime.core.tabular import Record
from laptime.findings.digest.period import Period

PURPOSES = ("main", "branch", "queue", "retry")
NOBODY = "(no owner)"

_IN_PERIOD = "project = $project and {} between $first_day and $last_day"
_MINUTES = f"from ci_minutes where {_IN_PERIOD.format('day')}"
# A build is all jobs' runs of one commit. A retry may come days later, when someone asks for it.
_WAIT = f"""
    select median(seconds) from (
        select epoch(max(
            reports.started_at + to_seconds(coalesce(reports.wall_s, reports.test_s, 0))
        ) - min(reports.started_at)) as seconds
        from runs inner join run_reports as reports using (project, run_key)
        where {_IN_PERIOD.format("run_on")} and not runs.is_main and not is_retry
        group by branch, coalesce(commit, run_id), run_on
    )
"""
_PASS_RATE = f"""
    select avg(has_passed::int) from (
        select bool_and(has_passed) as has_passed from (
            select build, arg_max(has_passed, position) as has_passed
            from main_states where {_IN_PERIOD.format("run_on")} group by build, job, config
        )
        group by build
    )
"""
# From a job's first red run to its next sound one. A partial run shows neither.
_TIME_TO_MEND = f"""
    with judged as (
        select
            *, state like '%red' as is_red,
            count_if(not is_red) over (partition by job, config order by position desc)
                as later_passes
        from main_states where project = $project and state != 'partial'
    ),
    breakages as (
        select
            $project as project, min(started_at) filter (where is_red) as broken_at,
            min(started_at) filter (where not is_red) as mended_at
        from judged group by job, config, later_passes
    )
    select median(epoch(mended_at - broken_at)) from breakages
    where {_IN_PERIOD.format("mended_at::date")} and broken_at < mended_at
"""
_SKIPS = """
    select arg_max(test_count, snapshot_date) from disabled_test_trend
    where project = $project and platform = 'total' and snapshot_date <= $last_day
"""
_HEADLINES: dict[str, tuple[str, Literal["min", "s", "share", "count"]]] = {
    "Machine time": (f"select sum(minutes) {_MINUTES}", "min"),
    "Wait for a verdict": (_WAIT, "s"),
    "Main's pass rate": (_PASS_RATE, "share"),
    "Time to mend": (_TIME_TO_MEND, "s"),
    "Disabled tests": (_SKIPS, "count"),
}
# A quarantine is as old as the first of the flakes that have followed each other within a month.
_BY_OWNER = f"""
    with failed as (
        select distinct test_file, test_class, test_name, run_on
        from test_failures
        semi join quarantined_tests using (project, test_file, test_class, test_name)
        where project = $project
    ),
    since as (
        select test_file, test_class, test_name, max(run_on) as since_on from (
            from failed qualify (run_on - lag(run_on) over (
                partition by test_file, test_class, test_name order by run_on
            ) <= 30) is not true
        )
        group by all
    ),
    held as (
        select owners, true as is_quarantine, $last_day - since_on as age
        from quarantined_tests left join since using (test_file, test_class, test_name)
        where project = $project
        union all select owners, false, age_days from disabled_tests where project = $project
    )
    select
        owner,
        count_if(is_quarantine)::bigint as quarantined,
        max(age) filter (where is_quarantine) as oldest_quarantine_days,
        count_if(not is_quarantine)::bigint as skipped,
        max(age) filter (where not is_quarantine) as oldest_skip_days
    from (select *, unnest(if(len(owners) > 0, owners, ['{NOBODY}'])) as owner from held)
    group by owner order by quarantined + skipped desc, owner
"""


@dataclass(frozen=True)
class Measure:
    name: str
    unit: str
    """`min`, `s`, `share`, `count` or `times`."""
    now: float | None
    before: float | None

    @property
    def is_better(self) -> bool | None:
        if self.now is None or self.before is None or not self.trend:
            return None
        return (self.now > self.before) == (self.unit in ("share", "times"))

    @property
    def trend(self) -> str:
        """Empty if it has not moved, or cannot be compared."""
        if self.now is None or self.before is None:
            return ""
        if self.unit == "share":
            points = _in_percent(self.now) - _in_percent(self.before)
            return f"{points:+} points" if points else ""
        is_moved = self.before and round(100 * (self.now / self.before - 1))
        return percent(self.now / self.before) if is_moved else ""

    def in_words(self, value: float | None) -> str:
        if value is None:
            return "none"
        if self.unit in ("min", "s"):
            return duration(value * (60 if self.unit == "min" else 1))
        if self.unit == "share":
            return f"{_in_percent(value)}%"
        return number(value) + "\u00d7" * (self.unit == "times")


def _in_percent(share: float) -> int:
    """100 only if nothing failed."""
    return min(round(100 * share), 99 if share < 1 else 100)


def headlines(period: Period) -> list[Measure]:
    """Those that either period has."""

    def value(of: Period, sql: str) -> float | None:
        [found] = of.rows(sql)[0].values()
        return None if found is None else float(found)

    measures = (
        Measure(name, unit, value(period, sql), value(period.before, sql))
        for name, (sql, unit) in _HEADLINES.items()
    )
    return [each for each in measures if (each.now, each.before) != (None, None)]


def minutes_by_job(period: Period) -> list[Record]:
    now = "day >= $start"
    purposes = (f"sum(minutes) filter (where {now} and purpose = '{x}') as {x}" for x in PURPOSES)
    both = Period(period.database, period.project, period.before.first_day, period.last_day)
    return both.rows(
        f"""
        select
            job, config, {", ".join(purposes)},
            coalesce(sum(minutes) filter (where {now}), 0) as minutes,
            sum(minutes) filter (where not {now}) as minutes_before
        {_MINUTES} group by job, config order by 7 desc, job, config
        """,
        start=period.first_day,
    )


def by_owner(period: Period) -> list[Record]:
    return period.rows(_BY_OWNER)
