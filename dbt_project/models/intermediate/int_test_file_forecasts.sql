with settings as (select max_age_days::int as max_age_days from {{ ref('stg_raw__settings') }}),

horizons as (
    select
        loads.project,
        max(loads.measured_on) - any_value(settings.max_age_days) as oldest_day
    from {{ ref('stg_raw__loads') }} as loads
    cross join settings
    where loads.table_name in ('test_times', 'test_durations', 'test_cases')
    group by all
),

recent as (
    select timings.*
    from {{ ref('test_file_timings') }} as timings
    inner join horizons
        on timings.project = horizons.project and timings.snapshot_date > horizons.oldest_day
    where not timings.is_aggregate
),

cells as (
    select
        project,
        job,
        config,
        test_file,
        max(snapshot_date) as last_seen_on,
        arg_max(duration_s, snapshot_date) as last_s,
        list_max(
            arg_max(duration_s, snapshot_date, {{ var('weight_recent_measurements') }})
            filter (where not is_carried_over)
        ) as peak_s
    from recent
    group by all
)

select
    project,
    job,
    config,
    test_file,
    last_seen_on,
    last_s,
    last_s + {{ var('weight_lean') }} * (greatest(peak_s, last_s) - last_s) as forecast_s
from cells
