{#
A row for each series, with its runs as lists, oldest first. The detector works on these lists,
which spares it a sort of every point at each step. A run's `position` is its index in them.

points: series_id, run_key, value, and the columns in `order_by`
#}
{% macro series_histories(points, series, order_by) %}
with numbered as (
    select *, row_number() over (order by {{ order_by }}) as run_number
    from (select distinct {{ order_by }} from {{ points }})
),

gathered as (
    select series_id, list_sort(list((run_number, run_key, value))) as runs
    from {{ points }}
    inner join numbered using ({{ order_by }})
    semi join {{ series }} using (series_id)
    group by all
)

select
    series_id,
    list_transform(runs, lambda run: run[2]) as run_keys,
    list_transform(runs, lambda run: run[3]) as values
from gathered
{% endmacro %}


{# A row for each run that has one before it, with the values of both. #}
{% macro moves(histories) %}
    select
        series_id,
        len(values) as run_count,
        unnest(range(2, len(values) + 1)) as position,
        unnest(run_keys[2:]) as run_key,
        unnest(run_keys[:-2]) as previous_run_key,
        unnest(values[2:]) as new,
        unnest(values[:-2]) as old
    from {{ histories }}
{% endmacro %}
