{#
Gives each change its runs and its id.

More runs can move a small step by a run or two. `nearby_ids` holds the ids that it would then
have, so that an acknowledgement or a notification still applies.
#}
{% macro place_changes(changes, histories, points) %}
    with reach as (
        select
            changes.*,
            unnest(range(greatest(position - 2, 1), least(position + 2, len(run_keys)) + 1)) - position
                as distance,
            unnest(run_keys[greatest(position - 2, 1):position + 2]) as run_key
        from {{ changes }} as changes
        inner join {{ histories }} using (series_id)
    )

    select
        changes.* exclude (distance, run_key),
        any_value(points.run_id) filter (where distance = 0) as run_id,
        any_value(points.run_at) filter (where distance = 0) as run_at,
        any_value(points.commit) filter (where distance = 0) as commit,
        any_value(points.calls) filter (where distance = 0) as calls,
        any_value(points.run_id) filter (where distance = -1) as previous_run_id,
        any_value(points.commit) filter (where distance = -1) as previous_commit,
        any_value({{ change_id() }}) filter (where distance = 0) as change_id,
        list_sort(list({{ change_id() }})) as nearby_ids
    from reach as changes
    inner join {{ points }} as points using (series_id, run_key)
    group by all
{% endmacro %}

{% macro change_id() -%}
    {{ stable_id(['changes.series_id', 'points.run_id', 'changes.direction']) }}
{%- endmacro %}
