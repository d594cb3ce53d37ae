{#
Gives each change its runs and its id.

More runs can move a small step by a run or two. `nearby_ids` holds the ids that it would then
have, so that an acknowledgement or a notification still applies.
#}
{% macro place_changes(changes, points) %}
    select
        changes.*,
        any_value(points.run_id) filter (where points.position = changes.position) as run_id,
        any_value(points.run_at) filter (where points.position = changes.position) as run_at,
        any_value(points.commit) filter (where points.position = changes.position) as commit,
        any_value(points.calls) filter (where points.position = changes.position) as calls,
        any_value(points.run_id) filter (where points.position = changes.position - 1)
            as previous_run_id,
        any_value(points.commit) filter (where points.position = changes.position - 1)
            as previous_commit,
        any_value({{ change_id() }}) filter (where points.position = changes.position) as change_id,
        list_sort(list({{ change_id() }})) as nearby_ids
    from (select *, unnest(range(position - 2, position + 3)) as near from {{ changes }}) as near
    inner join {{ changes }} as changes using (series_id, position)
    inner join {{ points }} as points on near.series_id = points.series_id and near.near = points.position
    group by all
{% endmacro %}

{% macro change_id() -%}
    {{ stable_id(['changes.series_id', 'points.run_id', 'changes.direction']) }}
{%- endmacro %}
