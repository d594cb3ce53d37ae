{#
Models in the file that gets published are named without their database, whose name changes with
the file's. So a view there goes on working, provided that it reads nothing from outside the file.
#}
{% macro ref() %}
    {%- set relation = builtins.ref(*varargs, **kwargs) -%}
    {%- if not execute or relation.is_cte -%}
        {{ return(relation) }}
    {%- elif model.package_name == 'team' and 'partition' in graph.nodes.get('model.laptime.' ~ relation.identifier, {}).get('tags', []) -%}
        {% do exceptions.raise_compiler_error(
            'Each partition keeps ' ~ relation.identifier ~ ' to itself. Read a mart, such as test_case_results.'
        ) %}
    {%- elif relation.database == 'draft' -%}
        {{ return(relation.include(database=false)) }}
    {%- elif model.database == 'draft' and model.config.materialized == 'view' -%}
        {% do exceptions.raise_compiler_error(
            'A published view can read only marts, and ' ~ relation.identifier ~ ' is not one. Make it a table.'
        ) %}
    {%- endif -%}
    {{ return(relation) }}
{% endmacro %}
