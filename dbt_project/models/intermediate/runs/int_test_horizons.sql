with projects as (
    select
        project,
        coalesce(
            max(placed_on) filter (where run_on <= arrived_at::date + {{ var('far_ahead_days') }}),
            max(placed_on),
            max(run_on)
        ) as newest_day
    from {{ ref('int_test_runs') }}
    group by project
)

select
    projects.project,
    projects.newest_day - settings.max_age_days + 1 as weights_from,
    projects.newest_day - settings.health_days + 1 as health_from,
    projects.newest_day - settings.history_days + 1 as history_from,
    projects.newest_day - {{ var('vanished_after_days') }} as present_from,
    least(weights_from, history_from) as first_day,
    '0001-01-01'::date as beginning
from projects
cross join {{ ref('stg_raw__settings') }} as settings
