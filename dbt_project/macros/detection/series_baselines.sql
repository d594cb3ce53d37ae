{#
Each series beside its present level, noise and modes, and whether it can be judged. The median of the
last five runs moves to a new level just when that is confirmed.
#}
{% macro series_baselines(series, levels) %}
select
    series.*,
    coalesce(len(levels), 0) as run_count,
    {%- for name, level in [
        ('baseline', 'list_median(levels[-%s:])' % var('level_runs')),
        ('best_mode', 'low_mode'),
        ('worst_mode', 'high_mode'),
    ] %}
    {{ significant(from_level(level ~ ' + shifted_by[-1]')) }} as {{ name }},
    {%- endfor %}
    {{ significant('noise') }} as noise,
    case
        when has_vanished then 'vanished'
        when levels is null then 'no_evidence'
        when len(levels) < 2 then 'too_few_runs'
        when low_mode is not null then 'two_modes'
        when noise > max_noise then 'noisy'
        else 'judged'
    end as status
from {{ series }} as series
left join {{ levels }} using (series_id)
{% endmacro %}


{# The points of one kind of runs that are at a commit which the repository knows. #}
{% macro commit_points(kind) %}
select project, run_key, any_value(commit_hash) as commit_hash, min(point_number) as point_number
from {{ ref('int_' ~ kind ~ '_runs') }}
where commit_hash is not null
group by all
union all
select project, hash(run_key, night), any_value(commit_hash), min(run_number)
from {{ ref('int_' ~ kind ~ '_runs') }}
where commit_hash is not null and night is not null
group by project, run_key, night
{% endmacro %}


{#
The level of each series at each recent commit that the repository knows: the median of up to five
points that end there, and that no change divides.
#}
{% macro commit_baselines(kind, series) %}
with commits as ({{ commit_points(kind) }}),

starts as (
    select series_id, list(position) as starts from {{ ref('int_' ~ kind ~ '_changes') }} group by all
),

recent as (
    select
        *,
        range(greatest(len(levels) - {{ var('baseline_commits') }}, 0) + 1, len(levels) + 1) as positions
    from {{ series }} as series
    semi join commits using (project)
    inner join {{ ref('int_' ~ kind ~ '_histories') }} using (series_id)
    inner join {{ ref('int_' ~ kind ~ '_levels') }} using (series_id)
    left join starts using (series_id)
),

points as (
    select
        project,
        series_id,
        worse_sign,
        zero_scale,
        unnest(list_transform(positions, lambda i: run_keys[i])) as run_key,
        unnest(list_transform(
            positions,
            lambda i: shifted_by[i] + list_median(
                levels[greatest(i - {{ var('level_runs') }} + 1, 1, list_max(list_filter(starts, lambda start: start <= i))):i]
            )
        )) as level
    from recent
)

select project, series_id, run_key, commit_hash, point_number, {{ significant(from_level('level')) }} as baseline
from points
inner join commits using (project, run_key)
order by project, point_number, series_id
{% endmacro %}
