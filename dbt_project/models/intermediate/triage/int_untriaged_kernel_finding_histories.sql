with changes as (
    select
        project,
        finding_id,
        series_id,
        run_id,
        state,
        time_lost_us as time_lost,
        ratio as worse_by
    from {{ ref('int_untriaged_kernel_regressions') }}
    union all
    select project, finding_id, series_id, run_id, state, null as time_lost, worse_by
    from {{ ref('int_untriaged_metric_changes') }}
    where finding_id is not null
),

shifted_series as (
    select
        project,
        shifts.finding_id,
        series.series_id,
        shifts.run_id,
        shifts.state,
        shifts.time_lost_us as time_lost,
        shifts.median_ratio,
        levels.noise
    from {{ ref('int_untriaged_kernel_run_shifts') }} as shifts
    inner join {{ ref('int_kernel_series') }} as series using (project, device)
    inner join {{ ref('int_kernel_levels') }} as levels on series.series_id = levels.series_id
    where series.kind = 'kernel'
),

histories as ({{ finding_histories('kernel', 'kernel', 'changes', 'shifted_series') }})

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
