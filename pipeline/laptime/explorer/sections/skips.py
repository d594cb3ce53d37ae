"""Disabled tests over time, and the tests on each list."""

from laptime.core.records import Record
from laptime.explorer.source import ProjectMarts

_TREND = """
    select snapshot_date, platform, test_count from disabled_test_trend
    where project = $project order by all
"""
_DISABLED = """
    select test_key, age_days, platforms, issue_url, disabled_since = (
        select min(snapshot_date) from disabled_test_trend where project = $project
    ) as is_since_first_list
    from disabled_tests where project = $project
    order by disabled_since, try_cast(issue_number as bigint), test_key
"""
_SLOW = """
    select test_key, duration_s, source from slow_tests
    where project = $project order by duration_s desc, test_key, source
"""


def read(source: ProjectMarts) -> Record:
    return {
        "trend": source.rows(_TREND),
        "disabled": source.rows(_DISABLED),
        "slow": source.rows(_SLOW),
    }
