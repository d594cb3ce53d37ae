{#
Incremental models delete what has gone stale and compute it again. `raw.stale_days` is emptied
only after a whole build has passed, so a build that fails half way can simply be repeated.
#}

{#
A snapshot is compared with the one before it, so a late one also touches the next. A report can
move the rest of its run across midnight, so it touches the day on either side.
#}
{% macro stale_test_days() %}
    select project, measured_on
    from {{ ref('stg_raw__stale_days') }}
    where table_name in ('test_times', 'test_durations')
    union
    select project, measured_on + unnest([-1, 0, 1])
    from {{ ref('stg_raw__stale_days') }}
    where table_name = 'test_cases'
    union
    select loads.project, loads.measured_on
    from {{ ref('stg_raw__loads') }} as loads
    inner join {{ ref('stg_raw__stale_days') }} as stale
        on loads.project = stale.project
        and loads.table_name = stale.table_name
        and loads.measured_on > stale.measured_on
        and coalesce(loads.previous_measured_on <= stale.measured_on, true)
    where loads.table_name in ('test_times', 'test_durations') and loads.is_current
{% endmacro %}

{% macro delete_stale_test_days(date_column) %}
    {% if is_incremental() %}
        delete from {{ this }} as old
        using ({{ stale_test_days() }}) as stale
        where old.project = stale.project and old.{{ date_column }} = stale.measured_on
    {% endif %}
{% endmacro %}

{% macro stale_kernel_days() %}
    select project, min(measured_on) as first_day
    from {{ ref('stg_raw__stale_days') }}
    where table_name = 'kernel_timings'
    group by all
{% endmacro %}

{% macro delete_stale_kernel_runs() %}
    {% if is_incremental() %}
        delete from {{ this }} as old
        using ({{ stale_kernel_days() }}) as stale
        where old.project = stale.project and old.run_at >= stale.first_day
    {% endif %}
{% endmacro %}

{#
Series are judged a project at a time, since each leans on its neighbours. A project is judged
again when it has new data within reach, and every project when a setting changes.
#}
{% macro settings_changed() -%}
    exists (
        select 1 from {{ ref('stg_raw__stale_days') }} where table_name in ('settings', 'thresholds')
    )
{%- endmacro %}

{% macro stale_series(series) -%}
    {% if is_incremental() %}(select * from {{ series }} where is_stale){% else %}{{ series }}{% endif %}
{%- endmacro %}

{# Also deletes the rows of series that are gone. #}
{% macro delete_stale_series(series, key='series_id') %}
    {% if is_incremental() %}
        delete from {{ this }}
        where {{ key }} not in (select {{ key }} from {{ series }} where not is_stale)
    {% endif %}
{% endmacro %}
