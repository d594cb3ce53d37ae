{{ config(materialized='ephemeral') }}

with periods as (
    select
        *,
        count(*) over (partition by project, test_key) as period_count
    from {{ ref('int_disabled_test_periods') }}
)

select
    project,
    test_class,
    test_name,
    issue_url,
    platforms,
    disabled_on as disabled_since,
    last_listed_on - disabled_on as age_days,
    period_count,
    issue_number,
    test_module,
    test_key
from periods
where enabled_on is null
