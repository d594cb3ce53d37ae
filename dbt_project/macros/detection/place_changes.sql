{#
Gives each change its runs and its id.

The id comes from the run in which the new level was first measured. So it stays when an older
commit is run late, and takes the blame.

More runs can move a small step by a run or two. `nearby_ids` holds the ids that it would then
have, so that an acknowledgement or a notification still applies.

id_series: the series that an id is made from, for a change and one of its `points`
#}
{% macro place_changes(kind, changes, id_series='changes.series_id') %}
    {%- set nearby = var('nearby_runs') %}
    with first_seen as (
        select
            changes.*,
            run_keys,
            run_times[position:position + runs_after - 1] as later_times,
            list_position(later_times, list_min(later_times)) - 1 as seen_at
        from {{ changes }} as changes
        inner join {{ ref('int_' ~ kind ~ '_histories') }} using (series_id)
    ),

    reach as (
        select
            * exclude (run_keys, later_times),
            unnest(distances) as distance,
            unnest(list_transform(distances, lambda d: run_keys[position + d])) as run_key
        from (
            select
                *,
                list_filter(
                    list_distinct(range(-{{ nearby }}, {{ nearby }} + 1) || [-1, seen_at]), lambda d: position + d > 0
                ) as distances
            from first_seen
        )
    )

    select
        changes.* exclude (distances, distance, run_key, confidence),
        {# Reruns of the first bad commit confirm it as well as later commits do. #}
        if(
            sum(points.sample_count) filter (where distance between 0 and runs_after - 1)
            >= {{ var('confirm_runs') }},
            'confirmed',
            any_value(changes.confidence)
        ) as confidence,
        {%- for column in ['run_id', 'run_at', 'run_hash', 'commit', 'calls', 'point_number'] %}
        any_value(points.{{ column }}) filter (where distance = 0) as {{ column }},
        {%- endfor %}
        any_value(points.last_run_id) filter (where distance = -1) as previous_run_id,
        {%- for column in ['run_hash', 'commit', 'point_number'] %}
        any_value(points.{{ column }}) filter (where distance = -1) as previous_{{ column }},
        {%- endfor %}
        min(points.point_number) as first_nearby_point,
        max(points.point_number) filter (where distance <= {{ nearby }}) as last_nearby_point,
        any_value(points.id_names[1]) filter (where distance = seen_at) as id_name,
        any_value(points.run_at) filter (where distance = seen_at) as first_seen_at,
        any_value({{ id_series }}) filter (where distance = seen_at) as id_series,
        any_value({{ change_id(id_series, 'points.id_names[1]') }}) filter (where distance = seen_at) as change_id,
        list_sort(flatten(list(list_transform(points.id_names, lambda id_name: {{ change_id(id_series, 'id_name') }}))))
            as nearby_ids
    from reach as changes
    inner join {{ named_points(kind) }} as points using (series_id, run_key)
    group by all
{% endmacro %}

{% macro change_id(series_id, id_name) -%}
    {{ stable_id([series_id, id_name, 'changes.direction']) }}
{%- endmacro %}
