{# Run shifts with their runs, their cost, and whether they have held or been undone. #}
{% macro describe_shifts(shifts, points, series) %}
with moved as (
    select
        points.*,
        series.cohort_id,
        shifts.shift_offset,
        shifts.scale
    from {{ points }} as points
    inner join {{ series }} as series on points.series_id = series.series_id
    inner join {{ shifts }} as shifts
        on series.cohort_id = shifts.cohort_id and points.run_key = shifts.run_key
    where points.previous_value is not null
),

lengths as (
    select series_id, max(position) as run_count
    from {{ points }}
    where series_id in (select moved.series_id from moved)
    group by all
),

runs as (
    select
        moved.cohort_id,
        moved.run_key,
        any_value(moved.run_id) as run_id,
        min(moved.run_at) as run_at,
        max(moved.commit) as commit,
        arg_max(earlier.run_id, (earlier.run_at, earlier.position, earlier.run_id)) as previous_run_id,
        arg_max(earlier.commit, (earlier.run_at, earlier.position, earlier.run_id)) as previous_commit,
        median(moved.position) as position,
        median(lengths.run_count - moved.position + 1) as runs_after,
        avg(least(greatest(ln(moved.value / moved.previous_value), -2), 2)) as step,
        {# By the fitted line, since single series' own changes are findings of their own. An offset
           is paid by all, even where a scale just under 1 seems to cancel it. #}
        sum(
            greatest(moved.calls, 1) * (
                moved.shift_offset
                + moved.previous_value * if(moved.shift_offset > 0, greatest(moved.scale - 1, 0), moved.scale - 1)
            )
        ) as time_lost
    from moved
    inner join lengths on moved.series_id = lengths.series_id
    inner join {{ points }} as earlier
        on moved.series_id = earlier.series_id and moved.position - 1 = earlier.position
    group by all
),

summed as (
    select
        *,
        sum(step) over (partition by cohort_id order by run_at, position, run_id) as total_step
    from runs
)

select
    shifts.*,
    summed.run_id,
    summed.run_at,
    summed.commit,
    summed.previous_run_id,
    summed.previous_commit,
    {{ significant('summed.time_lost') }} as time_lost,
    if(summed.runs_after >= {{ var('confirm_runs') }}, 'confirmed', 'suspected') as confidence,
    summed.step > 0 as is_slower,
    coalesce(
        min(summed.total_step) over (
            partition by summed.cohort_id order by summed.run_at, summed.position, summed.run_id
            rows between 1 following and unbounded following
        ) < summed.total_step - 0.75 * summed.step,
        false
    ) as is_recovered
from {{ shifts }} as shifts
inner join summed using (cohort_id, run_key)
{% endmacro %}
