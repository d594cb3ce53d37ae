{# No two rows agree on all of these columns. #}
{% test has_grain(model, columns) %}
    select {{ columns | join(', ') }}
    from {{ model }}
    group by all
    having count(*) > 1
{% endtest %}
