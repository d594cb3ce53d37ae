{#
Some series flap between two levels, by code alignment or by the machine that they land on.

Keeps the rows whose `runs`, a list of levels, flap between the levels `low` and `high`. Adds `run_modes`,
with 1 for a run at `high`, -1 at `low` and 0 elsewhere, and `stays`, the length of each visit times its mode.
#}
{% macro flapping(rows) %}
with sized as (select *, (high - low) * {{ var('mode_width') }} as width from {{ rows }}),

with_modes as (
    select
        *,
        list_transform(runs, lambda x: (abs(x - high) < width)::int - (abs(x - low) < width)::int) as run_modes,
        len(list_filter(runs, lambda x: x between low + width and high - width)) as runs_between
    from sized
),

visited as (select *, list_filter(run_modes, lambda mode: mode != 0) as visits from with_modes),

hopped as (
    select
        *,
        list_filter(range(1, len(visits) + 1), lambda i: visits[i] is distinct from visits[i + 1]) as ends
    from visited
    where runs_between <= {{ var('max_share_between_modes') }} * len(visits)
)

select
    * exclude (width, runs_between, visits, ends),
    list_transform(range(1, len(ends) + 1), lambda i: visits[ends[i]] * (ends[i] - coalesce(ends[i - 1], 0)))
        as stays
from hopped
where len(ends) > {{ var('min_hops') }}
{% endmacro %}


{# Whether a stay of this many runs on one mode is like the others there, bar the longest. #}
{% macro is_usual_stay(runs, mode) -%}
    {{ runs }} < greatest(
        {{ var('long_stay_factor') }} * list_reverse_sort([stay * {{ mode }} for stay in stays])[2],
        {{ var('small_step_runs') }}
    )
{%- endmacro %}


{# The two modes of each series that has been flapping of late, and still is. #}
{% macro present_modes(series) %}
{%- set tail = var('mode_share') -%}
with windows as (
    select
        series_id,
        min_change,
        unnest([{{ var('recent_mode_runs') }}, {{ var('mode_runs') }}]) as reach,
        unclipped[coalesce(shifts[-1].position, 1):] as on_this_machine
    from {{ series }}
),

recent as (
    select
        series_id,
        min_change,
        reach,
        on_this_machine[-reach:] as runs,
        list_aggregate(runs, 'quantile_disc', [{{ tail }}, 1 - {{ tail }}]) as edges
    from windows
),

spread as (
    select series_id, reach, runs, edges[1] as low, edges[2] as high
    from recent
    where high - low >= ln(1 + min_change)
)

select
    series_id,
    list_median(list_where(runs, [mode = -1 for mode in run_modes])) as low_mode,
    list_median(list_where(runs, [mode = 1 for mode in run_modes])) as high_mode
from ({{ flapping('spread') }})
where
    list_has_any(run_modes[-{{ var('confirm_runs') }}:], [-1, 1])
    and {{ is_usual_stay('abs(stays[-1])', 'sign(stays[-1])') }}
qualify reach = min(reach) over (partition by series_id)
{% endmacro %}


{#
Adds `is_hop` to changes: whether one only takes its series from one of two modes to the other. A move to
stay is no hop, and nor is the arrival of a new mode, which the series had never held for three runs.

changes: position, runs_after, level_before, level_after, logs, shifted_by
#}
{% macro with_hops(changes) %}
{%- set reach = var('mode_runs') -%}
with starts as (select *, greatest(position - {{ reach }}, 1) as first from {{ changes }}),

around as (
    select
        series_id,
        position,
        runs_after,
        least(level_before, level_after) as low,
        greatest(level_before, level_after) as high,
        sign(level_after - level_before)::int as new_mode,
        position - first + 1 as here,
        list_transform(
            list_zip(logs, shifted_by)[first:position + {{ reach }}], lambda run: run[1] - run[2]
        ) as runs
    from starts
),

hops as (
    select series_id, position, true as is_hop
    from ({{ flapping('around') }})
    where
        {{ is_usual_stay(
            'least(list_position(run_modes[here + 1:], -new_mode), runs_after)',
            'new_mode'
        ) }}
        and (
            len([i for i in range(1, here - 2) if run_modes[i] + run_modes[i + 1] + run_modes[i + 2] = 3 * new_mode]) > 0
            or {{ is_usual_stay('here - 1', '-new_mode') }}
        )
)

select changes.*, coalesce(is_hop, false) as is_hop
from {{ changes }} as changes
left join hops using (series_id, position)
{% endmacro %}
