{#
The runs around each open finding, in the one series that stands for it.

changes: project, finding_id, series_id, run_id, state, time_lost, worse_by
shifted_series: the same for each series of a shifted cohort, with median_ratio and noise
#}
{% macro finding_histories(kind, name_column, changes, shifted_series) %}
{%- set points, histories = named_points(kind), ref('int_' ~ kind ~ '_histories') -%}
{%- set reach = var('finding_history_runs') -%}
with costliest as (
    select project, finding_id, series_id, run_id
    from {{ changes }}
    qualify
        bool_or(state = 'open') over (partition by finding_id)
        and row_number() over (
            partition by finding_id order by {{ urgency() }}, time_lost desc, worse_by desc, series_id, run_id
        ) = 1
),

in_shifts as (
    select shifted.*, values, list_position(run_keys, run_key) as position
    from {{ shifted_series }} as shifted
    inner join {{ points }} using (series_id, run_id)
    inner join {{ histories }} using (series_id)
    where state = 'open'
),

{# A shift has no series of its own, so the one that it moved most typically stands for it. #}
most_typical as (
    select project, finding_id, series_id, run_id
    from (
        select
            * exclude (values),
            abs(values[position] / values[position - 1] / median_ratio - 1) + noise as oddness
        from in_shifts
        where position > 1
    )
    qualify row_number() over (
        partition by finding_id order by time_lost desc, oddness, series_id, run_id
    ) = 1
),

subjects as (
    select
        *,
        list_position(run_keys, run_key) as start,
        greatest(start - {{ reach }}, 1) as first,
        least(start + {{ reach }}, len(run_keys)) as last
    from (select * from costliest union all select * from most_typical)
    inner join {{ points }} using (series_id, run_id)
    inner join {{ histories }} using (series_id)
    inner join {{ ref('int_' ~ kind ~ '_levels') }} using (series_id)
),

runs as (
    select
        project,
        finding_id,
        series_id,
        start,
        noise,
        [shift.position for shift in shifts] as shift_positions,
        unnest(range(first, last + 1)) as position,
        unnest(run_keys[first:last]) as run_key,
        unnest(shifted_by[first:last]) as shifted,
        shifted_by[start - 1] as shifted_before,
        shifted_by[start] as shifted_after
    from subjects
)

select
    runs.project,
    runs.finding_id,
    runs.series_id,
    series.{{ name_column }} as name,
    runs.position - runs.start as runs_from_start,
    points.run_id,
    points.value,
    {{ significant(
        'case
            when runs.position between start - runs_before and start - 1
                then before_value * exp(shifted - shifted_before)
            when runs.position between start and start + runs_after - 1
                then after_value * exp(shifted - shifted_after)
        end'
    ) }} as level,
    {{ significant('runs.noise') }} as noise,
    list_contains(runs.shift_positions, runs.position) as is_shift,
    points.commit
from runs
inner join {{ points }} as points using (series_id, run_key)
inner join {{ ref('int_' ~ kind ~ '_series') }} as series using (series_id)
left join {{ ref('int_' ~ kind ~ '_changes') }} as changes
    on runs.series_id = changes.series_id and runs.start = changes.position
order by runs.finding_id, runs.position
{% endmacro %}
