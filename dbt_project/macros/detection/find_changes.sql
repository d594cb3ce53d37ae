{#
The lasting changes of each series. Cuts the series wherever a change might be, then removes the
weakest cuts until each one left is clear when tested between its neighbours.

A cut at `position` lies after that run. Every series has one at its end, which stays.
#}
{% macro find_changes(levels, series) %}
{%- set width = var('candidate_runs') %}
with recursive sums as (
    select
        *,
        lead(level) over in_order - level as jump,
        lead(total_shift) over in_order as shift_after,
        level_sum - lag(level_sum, {{ width }}, 0) over in_order as sum_before,
        lead(level_sum, least(run_count - position, {{ width }})) over in_order - level_sum as sum_after
    from {{ levels }}
    window in_order as (partition by series_id order by position)
),

{# The means of up to `candidate_runs` on each side, and how many standard errors apart they are. #}
contrasts as (
    select
        sums.*,
        series.min_change,
        series.large_change,
        series.min_score,
        least(position, {{ width }}) as runs_before,
        nullif(least(run_count - position, {{ width }}), 0) as runs_after,
        abs(sum_after / runs_after - sum_before / runs_before) as gap,
        gap / (noise * sqrt(1 / runs_before + 1 / runs_after)) as contrast,
        position = run_count or abs(jump) > greatest(5 * noise, series.min_change / 2) as is_edge
    from sums
    inner join {{ series }} as series on sums.series_id = series.series_id
),

{# Sharp edges part changes that lie close together. Peaks of contrast find small steps and creep. #}
candidates as (
    select
        series_id,
        position,
        level_sum,
        square_sum,
        raw_sum,
        dilution,
        shift_after,
        noise,
        min_change,
        large_change,
        min_score
    from contrasts
    where is_edge or (contrast > 3 and gap > min_change / 8)
    qualify is_edge or contrast = max(contrast) over (
        partition by series_id order by position range between 1 preceding and 1 following
    )
),

spikes as (
    select series_id, coalesce(max(spike, 3)[3], 0) as usual_spike
    from {{ levels }}
    group by all
),

cuts as (
    select
        candidates.*,
        spikes.usual_spike,
        false as is_settled
    from candidates
    inner join spikes on candidates.series_id = spikes.series_id
    union all
    select
        series_id,
        position,
        level_sum,
        square_sum,
        raw_sum,
        dilution,
        shift_after,
        noise,
        min_change,
        large_change,
        min_score,
        usual_spike,
        count(weakness) over (partition by series_id) = 0 as is_settled
    from ({{ test_cuts('(select * from cuts where not is_settled)') }})
    window in_order as (partition by series_id order by position)
    {# Two neighbours never go in one round: without one, the other may stand. #}
    qualify
        weakness is null
        or weakness < lag(weakness) over in_order
        or weakness <= lead(weakness) over in_order
),

settled as (
    select * from ({{ test_cuts('(select * from cuts where is_settled)') }})
    where runs_after is not null
),

{# Levels are reported as medians, which a slope of a run or two between them does not drag. #}
surroundings as (
    select
        reach.series_id,
        reach.position,
        median(levels.level) filter (where levels.position <= reach.position) as level_before,
        median(levels.level) filter (where levels.position > reach.position) as level_after,
        max(levels.extra_scatter) filter (where levels.position - reach.position between -1 and 3)
            as extra_scatter
    from (
        select
            series_id,
            position,
            position + unnest(range(1 - least(runs_before, {{ width }}), 1 + least(runs_after, {{ width }})))
                as near
        from settled
    ) as reach
    inner join {{ levels }} as levels on reach.series_id = levels.series_id and reach.near = levels.position
    group by all
),

changes as (
    select
        series_id,
        position + 1 as position,
        settled.runs_before,
        settled.runs_after,
        around.level_before,
        around.level_after,
        around.level_after - around.level_before as step,
        settled.score,
        settled.min_change,
        exp(around.level_before + settled.shift_after) as before_value,
        exp(around.level_after + settled.shift_after) as after_value
    from settled
    inner join surroundings as around using (series_id, position)
    where
        (around.level_after - around.level_before) / settled.step > 0.25
        {# A shift treats series unevenly, and a series that sat it out has not changed. #}
        and (
            around.extra_scatter is null
            or (
                abs(settled.step) > settled.min_score * around.extra_scatter
                and abs(settled.raw_step) > settled.min_change / 2
            )
        )
),

outcomes as (
    select
        *,
        runs_after >= {{ var('confirm_runs') }} as is_confirmed,
        min(level_after) filter (where is_confirmed) over (
            partition by series_id order by position
            rows between 1 following and unbounded following
        ) as best_later_level
    from changes
)

select
    outcomes.series_id,
    outcomes.position,
    outcomes.runs_before,
    outcomes.runs_after,
    if(outcomes.step > 0, 'slower', 'faster') as direction,
    if(outcomes.is_confirmed, 'confirmed', 'suspected') as confidence,
    {# Rounded, since sums taken in another order differ in their last digits. #}
    {{ significant('outcomes.before_value') }} as before_value,
    {{ significant('outcomes.after_value') }} as after_value,
    {{ significant('exp(outcomes.step)') }} as ratio,
    round(outcomes.score, 1) as score,
    coalesce(
        outcomes.step > 0
        and outcomes.best_later_level - outcomes.level_before
        < greatest(outcomes.step / 4, outcomes.min_change / 2),
        false
    ) as is_recovered
from outcomes
inner join {{ series }} as series on outcomes.series_id = series.series_id
where abs(outcomes.after_value - outcomes.before_value) >= series.min_delta
{% endmacro %}


{% macro significant(value) -%}
    printf('%.6g', {{ value }})::double
{%- endmacro %}
