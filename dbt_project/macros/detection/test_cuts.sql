{#
Welch's test of each cut, on the stretches between it and its neighbours. `weakness` is null
for a cut that stands, and otherwise higher the less of the series the cut explains.
#}
{% macro test_cuts(cuts) %}
{%- set confirm_runs = var('confirm_runs') -%}
with stretches as (
    select
        *,
        position - lag(position, 1, 0) over in_order as runs_before,
        lead(position) over in_order - position as runs_after,
        lead(position, 2) over in_order is null as is_last,
        (level_sum - lag(level_sum, 1, 0) over in_order) / runs_before as level_before,
        (lead(level_sum) over in_order - level_sum) / runs_after as level_after,
        (square_sum - lag(square_sum, 1, 0) over in_order) / runs_before as square_before,
        (lead(square_sum) over in_order - square_sum) / runs_after as square_after,
        (spike_sum - lag(spike_sum, 1, 0) over in_order) / runs_before as spikes_before,
        (lead(raw_sum) over in_order - raw_sum) / runs_after
        - (raw_sum - lag(raw_sum, 1, 0) over in_order) / runs_before as raw_step
    from {{ cuts }}
    window in_order as (partition by series_id order by position)
),

spreads as (
    select
        *,
        level_after - level_before as step,
        least(runs_before, runs_after) < {{ confirm_runs }} as is_brief,
        greatest(
            (square_before - level_before ** 2) * runs_before / greatest(runs_before - 1, 1),
            noise ** 2
        ) as variance_before,
        greatest(
            (square_after - level_after ** 2) * runs_after / greatest(runs_after - 1, 1),
            noise ** 2
        ) as variance_after
    from stretches
),

scores as (
    select
        *,
        abs(step) / sqrt(
            case
                {# A run or two cannot be told from a spike, so the series' spikes count. #}
                when runs_after < {{ confirm_runs }}
                    then (variance_before + spikes_before) * (1 / runs_before + 1 / runs_after)
                when runs_before < {{ confirm_runs }}
                    then variance_after * (1 + 1 / runs_after)
                else
                    variance_before / least(runs_before, {{ var('max_effective_runs') }})
                    + variance_after / least(runs_after, {{ var('max_effective_runs') }})
            end
        ) as score
    from spreads
)

select
    *,
    case
        when
            score < min_score
            or abs(step) < ln(1 + if(is_brief, greatest(large_change, min_change), min_change))
            {# A brief stretch between two cuts is a blip, or the slope of one step. #}
            or (runs_after < {{ confirm_runs }} and not is_last)
            or (runs_before < {{ confirm_runs }} and runs_before < position)
            then -(step ** 2) * runs_before * runs_after / (runs_before + runs_after)
    end as weakness
from scores
{% endmacro %}
