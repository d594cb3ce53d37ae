"""The pages that are only lists, each with its query."""

DATA = {
    "formats": """
        select format, count(*) as files, sum(row_count) as rows, max(measured_on) as newest
        from loads where project = $project and status = 'loaded'
        group by all order by newest desc, format
    """,
    "messages": """
        select file_name, arrived_at, status, message from loads
        where project = $project and message is not null order by arrived_at desc, load_id
    """,
}
"""How fresh the data is, and which files were refused or came with a warning."""

SKIPS = {
    "trend": """
        select snapshot_date, platform, test_count from disabled_test_trend
        where project = $project order by all
    """,
    "disabled": """
        select test_key, age_days, platforms, issue_url, disabled_since = (
            select min(snapshot_date) from disabled_test_trend where project = $project
        ) as is_since_first_list
        from disabled_tests where project = $project
        order by disabled_since, try_cast(issue_number as bigint), test_key
    """,
    "slow": """
        select test_key, duration_s, source from slow_tests
        where project = $project order by duration_s desc, test_key, source
    """,
}
"""Disabled tests over time, and the tests on each list."""

OWNERS = "select distinct unnest(owners) from owner_rules where project = $project order by all"
