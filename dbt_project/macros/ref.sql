{#
Models in the file that gets published are named without their database, whose name changes with
the file's. So a view there goes on working, provided that it reads nothing from outside the file.
#}
{% macro ref() %}
    {%- set relation = builtins.ref(*varargs, **kwargs) -%}
    {%- if not execute or relation.is_cte -%}
        {{ return(relation) }}
    {%- elif relation.database == 'draft' -%}
        {{ return(relation.include(database=false)) }}
    {%- elif model.database == 'draft' and model.config.materialized == 'view' -%}
        {% do exceptions.raise_compiler_error(
            'A published view can read only marts, and ' ~ relation.identifier ~ ' is not one. Make it a table.'
        ) %}
    {%- endif -%}
    {{ return(relation) }}
{% endmacro %}
