{# For Dagster, which records each model as it ends, while dbt still holds the database. #}
{% macro log_row_count() -%}
    {%- if execute and model.config.materialized != 'view' -%}
        {%- set rows = run_query('select count(*) from ' ~ this)[0][0] -%}
        {%- do log('Rows in ' ~ this.identifier ~ ': ' ~ rows, info=true) -%}
    {%- endif -%}
{%- endmacro %}
