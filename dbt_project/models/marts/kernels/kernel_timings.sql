{{ config(
    materialized='incremental', incremental_predicates=on_changed_device_days('kernel_timings')
) }}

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
where {{ is_device_day_to_build('kernel_timings', 'timings') }}
order by timings.project, timings.run_at
