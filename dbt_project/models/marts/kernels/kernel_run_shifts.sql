with runs as (
    select
        series.cohort_id,
        points.run_key,
        series.project,
        series.device,
        points.run_id,
        min(points.run_at) as run_at
    from {{ ref('int_kernel_points') }} as points
    inner join {{ ref('int_kernel_series') }} as series on points.series_id = series.series_id
    where points.run_key in (select shifts.run_key from {{ ref('int_kernel_shifts') }} as shifts)
    group by all
)

select
    runs.project,
    runs.device,
    runs.run_id,
    runs.run_at,
    shifts.shift_offset as offset_us,
    shifts.scale,
    shifts.median_ratio,
    shifts.series_count
from {{ ref('int_kernel_shifts') }} as shifts
inner join runs on shifts.cohort_id = runs.cohort_id and shifts.run_key = runs.run_key
