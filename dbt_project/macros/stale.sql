{#
An incremental model selects only what has changed since the last publish, and its
`incremental_predicates` say which of its old rows that replaces. The log of changes is emptied
only on publishing, so a build that fails half way can simply be repeated.

With a `unique_key`, rows whose key is there already are left out.

A published model can name the columns of its `slices`. It then notes which of them it replaces, so
that publishing need not copy the others. See `warehouse/publish/recycling.py`.
#}
{% macro get_incremental_replace_stale_sql(arguments) %}
    {%- set table, keys = arguments.target_relation, arguments.unique_key -%}
    {%- set is_stale = arguments.incremental_predicates | join(' and ') -%}
    {%- set slices = config.meta_get('slices') -%}
    {%- if slices %}
        {%- set key = slices[0] ~ '::text, hash(' ~ slices | join(', ') ~ ')' %}
        insert into draft.internal.differences
        select {{ last_generation() }}, '{{ table.schema }}.{{ table.identifier }}', {{ slices }}, *
        from (
            select {{ key }} from {{ table }} as old where {{ is_stale }}
            union select {{ key }} from {{ arguments.temp_relation }}
            union select null, null
        );
    {%- endif %}
    delete from {{ table }} as old where {{ is_stale }};
    insert into {{ table }} by name
    select * from {{ arguments.temp_relation }}
    {% if keys %}anti join {{ table }} using ({{ keys | join(', ') }}){% endif %}
{% endmacro %}

{#
What has changed in some raw tables, named with spaces between them. The log of a table's changes
is a part of that table, so whatever reads it depends on the table.
#}
{% macro changes_of(table_names) -%}
    {%- for name in table_names.split() %}{% do ref('stg_raw__' ~ name) %}{% endfor -%}
    (
        select distinct table_name, project, measured_on as changed_on, load_id from raw.changes
        where table_name in ('{{ table_names.split() | join("', '") }}')
    )
{%- endmacro %}

{% macro has_changed(table_names) -%}
    exists (select 1 from {{ changes_of(table_names) }} as changes)
{%- endmacro %}

{# Filters. Each keeps all rows on a first build, and under `--full-refresh`. #}

{% macro cases_to_build() -%}
    {%- set all, changed = ref('stg_raw__test_cases'), ref('stg_raw__changed_test_cases') -%}
    {{ changed if is_incremental() else all }}
{%- endmacro %}

{% macro durations_to_build() -%}
    {%- set changes = changes_of('test_durations') -%}
    (
        select * from {{ ref('stg_raw__test_durations') }}
        {% if is_incremental() %}where load_id in (select changes.load_id from {{ changes }} as changes){% endif %}
    )
{%- endmacro %}

{% macro is_test_day_to_build(day_column, project_column='project') -%}
    {%- set days = ref('int_stale_test_days') -%}
    {%- if is_incremental() -%}
        ({{ project_column }}, {{ day_column }}) in (select stale.project, stale.day from {{ days }} as stale)
        {#- This lets DuckDB skip other days unread. #}
        and {{ day_column }} in (select stale.day from {{ days }} as stale)
    {%- else -%}
        true
    {%- endif -%}
{%- endmacro %}

{# Series are judged a project at a time, since each leans on its neighbours. #}
{% macro series_to_build(series) -%}
    (select * from {{ series }} {% if is_incremental() %}where is_stale{% endif %})
{%- endmacro %}

{# Predicates. A config cannot call `ref`, so these spell out tables that their models do refer to. #}

{% macro on_stale_test_days(day_column) -%}
    {{ return([
        day_column ~ ' in (select day from intermediate.int_stale_test_days)',
        '(project, ' ~ day_column ~ ') in (select project, day from intermediate.int_stale_test_days)'
    ]) }}
{%- endmacro %}

{% macro of_changed_or_expired_reports() -%}
    {%- set expired -%}
        from intermediate.int_test_loads join raw.case_windows using (project) where run_on < first_day
    {%- endset -%}
    {{ return([
        'run_on in (select measured_on from raw.changes union select run_on ' ~ expired ~ ')',
        'load_id in (select load_id from raw.changes union select load_id ' ~ expired ~ ')'
    ]) }}
{%- endmacro %}

{# Series that are gone count as stale too. #}
{% macro of_stale_series(kind, key='series_id') -%}
    {{ return([
        key ~ ' not in (select ' ~ key ~ ' from intermediate.int_' ~ kind ~ '_series where not is_stale)'
    ]) }}
{%- endmacro %}

{#
A partition stamps the rows of a large table with `built_after`, the generation that was published
at the time. A published model then takes only those that are newer than its own.
#}
{% macro last_generation() -%}
    (select generation from raw.build)
{%- endmacro %}

{% macro is_built_lately() -%}
    {{ 'built_after is not distinct from ' ~ last_generation() if is_incremental() else 'true' }}
{%- endmacro %}

{% macro unless_built_earlier(key, table) -%}
    {{ return([
        '(' ~ key ~ ') not in (select distinct ' ~ key ~ ' from intermediate.' ~ table
        ~ ' where built_after is distinct from ' ~ last_generation() ~ ')'
    ]) }}
{%- endmacro %}
