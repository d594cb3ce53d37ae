select
    loads.project,
    max(loads.measured_on) as newest_day,
    newest_day - any_value(settings.max_age_days)::int + 1 as weights_from,
    newest_day - any_value(settings.health_days)::int + 1 as health_from,
    newest_day - any_value(settings.history_days)::int + 1 as history_from
from {{ ref('stg_raw__loads') }} as loads
cross join {{ ref('stg_raw__settings') }} as settings
where loads.table_name in ('test_times', 'test_durations', 'test_cases')
group by loads.project
