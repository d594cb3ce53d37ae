{# Twelve hex digits that depend only on these values, on any machine and in any version. #}
{% macro stable_id(columns) -%}
    left(md5(concat_ws(chr(31), {{ columns | join(', ') }})), 12)
{%- endmacro %}

{# The same as a number, which sorts and joins faster. #}
{% macro stable_number(columns) -%}
    ('0x' || left(md5(concat_ws(chr(31), {{ columns | join(', ') }})), 15))::bigint
{%- endmacro %}
