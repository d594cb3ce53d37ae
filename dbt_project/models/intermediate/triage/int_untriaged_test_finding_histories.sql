with changes as (
    select
        project, finding_id, series_id, run_id, state, time_lost_s as time_lost, ratio as worse_by
    from {{ ref('int_untriaged_test_regressions') }}
    union all
    select
        project, finding_id, series_id, run_id, state, time_lost_s as time_lost, ratio as worse_by
    from {{ ref('int_untriaged_test_case_regressions') }}
    where file_change_id is null
),

shifted_series as (
    select
        project,
        shifts.finding_id,
        series.series_id,
        shifts.run_id,
        shifts.state,
        shifts.time_lost_s as time_lost,
        shifts.median_ratio,
        levels.noise
    from {{ ref('int_untriaged_test_run_shifts') }} as shifts
    inner join {{ ref('int_test_series') }} as series using (project, job, config)
    inner join {{ ref('int_test_levels') }} as levels on series.series_id = levels.series_id
    where series.test_hash is null
),

histories as ({{ finding_histories('test', 'name', 'changes', 'shifted_series') }})

select
    project,
    finding_id,
    series_id,
    name,
    runs_from_start,
    run_id,
    value,
    level,
    noise,
    is_shift,
    commit
from histories
