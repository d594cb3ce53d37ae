{# Numbers each series' measurements in order. `measurements` has series_id and value. #}
{% macro number_points(measurements, order_by) %}
    select
        *,
        row_number() over in_order as position,
        lag(value) over in_order as previous_value
    from {{ measurements }}
    window in_order as (partition by series_id order by {{ order_by }})
{% endmacro %}
