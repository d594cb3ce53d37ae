{#
A CTE body: each series beside the thresholds in force, and whether it has vanished.

series: project, kind, metric, last_seen_at and the name column
present_from: when a series must last have been seen, if these are not all of its project's
#}
{% macro with_thresholds(series, name_column, present_from=none) %}
    {%- set by_newest = 'max(last_seen_at) over (partition by project) - interval %s day' % var('vanished_after_days') %}
    select
        series.*,
        {%- for setting in ['min_change', 'large_change', 'min_score', 'min_delta', 'max_noise'] %}
        arg_max(rules.{{ setting }}, rules.rule_order) as {{ setting }}{{ ',' if not loop.last }}
        {%- endfor %}
    from (
        select *, last_seen_at < {{ present_from or by_newest }} as has_vanished
        from {{ series }}
    ) as series
    inner join {{ ref('stg_raw__thresholds') }} as rules
        on rules.kind = series.kind
        and coalesce(rules.project, series.project) = series.project
        and (series.{{ name_column }} = rules.name or series.{{ name_column }} glob rules.name)
        and (rules.metric is null or series.metric = rules.metric or series.metric glob rules.metric)
    group by all
{% endmacro %}
