{#
Each series beside its present level and noise, and whether it can be judged. The median of the
last five runs moves to a new level just when that is confirmed.
#}
{% macro series_baselines(series, levels) %}
with recent as (
    select
        series_id,
        len(levels) as run_count,
        noise,
        exp(list_median(levels[-5:]) + shifted_by[-1]) as baseline
    from {{ levels }}
)

select
    series.*,
    coalesce(recent.run_count, 0) as run_count,
    {{ significant('recent.baseline') }} as baseline,
    {{ significant('recent.noise') }} as noise,
    case
        when
            series.last_seen_at < max(series.last_seen_at) over (partition by series.project)
            - interval {{ var('vanished_after_days') }} day
            then 'vanished'
        when recent.run_count is null then 'no_evidence'
        when recent.run_count < 2 then 'too_few_runs'
        when recent.noise > series.max_noise then 'noisy'
        else 'judged'
    end as status
from {{ series }} as series
left join recent on series.series_id = recent.series_id
{% endmacro %}
