{{ config(materialized='incremental', incremental_predicates=in_stale_kernel_runs()) }}
-- depends_on: {{ ref('int_stale_kernel_days') }}

select
    timings.project,
    timings.suite,
    timings.kernel,
    timings.device,
    timings.dtype,
    timings.shape,
    timings.method,
    timings.run_id,
    timings.run_at,
    timings.commit,
    timings.calls,
    timings.mean_us,
    timings.min_us,
    timings.max_us,
    timings.is_carried_over,
    timings.is_wrong,
    timings.leg_count,
    timings.series_id,
    timings.run_order,
    timings.load_id,
    timings.run_name,
    timings.branch,
    timings.is_main
from {{ ref('int_kernel_timings') }} as timings
{% if is_incremental() %}
    inner join {{ ref('int_stale_kernel_days') }} as stale
        on timings.project = stale.project and timings.run_at >= stale.first_day
{% endif %}
order by timings.project, timings.run_at
