with measurements as (
    select
        timings.snapshot_date::timestamp as run_at,
        hash(timings.snapshot_date) as run_key,
        timings.duration_s as value,
        series.series_id
    from {{ ref('test_file_timings') }} as timings
    inner join {{ ref('int_test_series') }} as series using (project, job, config, test_file)
    where
        not timings.is_carried_over
        and not timings.is_aggregate
        and timings.duration_s > 0
        and timings.snapshot_date >= series.history_from
        -- This lets DuckDB skip older rows unread.
        and timings.snapshot_date >= (select min(history_from) from {{ ref('int_test_horizons') }})
),

numbered as ({{ number_points('measurements', 'run_at') }})

select
    *,
    run_at::date::varchar as run_id,
    null::varchar as commit,
    1 as calls
from numbered
