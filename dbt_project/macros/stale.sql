{#
An incremental model selects only what `raw.changes` calls for, and its `incremental_predicates`
say which of its old rows that replaces. On a first build everything counts as changed, so no
model asks `is_incremental()`. `raw.changes` is emptied only on publishing, so a build that fails
half way can simply be repeated.

With a `unique_key`, rows whose key is there already are left out.
#}
{% macro get_incremental_replace_stale_sql(arguments) %}
    {%- set table, keys = arguments.target_relation, arguments.unique_key -%}
    delete from {{ table }} as old where {{ arguments.incremental_predicates | join(' and ') }};
    insert into {{ table }} by name
    select * from {{ arguments.temp_relation }}
    {% if keys %}anti join {{ table }} using ({{ keys | join(', ') }}){% endif %}
{% endmacro %}

{# Predicates for `incremental_predicates`. A config cannot call `ref`, so they spell tables out. #}
{% macro on_stale_test_days(day_column) -%}
    {{ return([
        day_column ~ ' in (select day from intermediate.int_stale_test_days)',
        '(project, ' ~ day_column ~ ') in (select project, day from intermediate.int_stale_test_days)'
    ]) }}
{%- endmacro %}

{% macro in_stale_kernel_runs() -%}
    {{ return([
        "run_at >= (select min(coalesce(changed_on, '0001-01-01')) from staging.stg_raw__changes as changes
        where table_name = 'projects' or (table_name = 'kernel_timings' and changes.project = old.project))"
    ]) }}
{%- endmacro %}

{# Another main branch changes all of history. #}
{% macro stale_kernel_days() %}
    select project, min(changed_on) as first_day
    from (
        select project, changed_on from {{ ref('stg_raw__changes') }} where table_name = 'kernel_timings'
        union all
        select project, '0001-01-01'::date from {{ ref('stg_raw__loads') }} where {{ has_changed('projects') }}
    )
    group by all
{% endmacro %}

{# Series that are gone count as stale too. #}
{% macro of_stale_series(kind, key='series_id') -%}
    {{ return([
        key ~ ' not in (select ' ~ key ~ ' from intermediate.int_' ~ kind ~ '_series where not is_stale)'
    ]) }}
{%- endmacro %}

{# Whether any of these raw tables, named with spaces between them, has changed. #}
{% macro has_changed(table_names) -%}
    exists (
        select 1 from {{ ref('stg_raw__changes') }}
        where table_name in ('{{ table_names.split() | join("', '") }}')
    )
{%- endmacro %}

{#
Series are judged a project at a time, since each leans on its neighbours. A project is judged
again when it has new data within reach, and every project when a setting changes.
#}
{% macro stale_series(series) -%}
    (select * from {{ series }} where is_stale)
{%- endmacro %}
