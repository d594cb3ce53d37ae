{# Twelve hex digits that depend only on these values, on any machine and in any version. #}
{% macro stable_id(columns) -%}
    left(md5(concat_ws(chr(31), {{ columns | join(', ') }})), 12)
{%- endmacro %}

{# The same as a number, which sorts and joins faster. #}
{% macro stable_number(columns) -%}
    ('0x' || left(md5(concat_ws(chr(31), {{ columns | join(', ') }})), 15))::bigint
{%- endmacro %}

{# The columns that stand for a test's names in `int_test_results`. One test can have several node
   ids, but so few that two bytes tell them apart. #}
{% macro test_hashes(file_column, node_id_column) -%}
    hash(project, {{ file_column }}, test_class, test_name) as test_hash,
    (hash({{ node_id_column }}) % 65536)::usmallint as node_hash
{%- endmacro %}

{# An aggregate that is the same for the same hashes in any order. With `bit_xor`, what an even
   number of rows have in common would cancel out. #}
{% macro set_hash(hash) -%}
    hash(sum({{ hash }}))
{%- endmacro %}

{# The `run_key` on which the marts of test runs join. #}
{% macro published_run_key(run_hash) -%}
    printf('%016x', {{ run_hash }})
{%- endmacro %}

{# Times and other metrics that were measured together share their run. #}
{% macro kernel_run_hash() -%}
    hash(project, run_name, run_at, commit)
{%- endmacro %}
