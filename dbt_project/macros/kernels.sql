{# `int_kernel_series` holds the series of kernels' times, and those of their other metrics. #}
{% macro time_series() -%}
    (select * from {{ ref('int_kernel_series') }} where kind = 'kernel')
{%- endmacro %}

{% macro metric_series() -%}
    (select * from {{ ref('int_kernel_series') }} where kind = 'metric')
{%- endmacro %}

{# A kernel's name without what a C++ signature puts before it. #}
{% macro bare_name() -%}
    regexp_replace(kernel, '^void |\(anonymous namespace\)::', '', 'g')
{%- endmacro %}

{% macro conformed_kernel_timings(only_changed=false) %}
with latest as (
    {{ latest_arrivals(
        'kernel_timings', ['suite', 'kernel', 'device', 'dtype', 'shape', 'method'], only_changed
    ) }}
)

select
    load_id,
    project,
    suite,
    kernel,
    device,
    dtype,
    shape,
    method,
    run_id,
    run_name,
    run_at,
    run_order,
    commit,
    committed_at,
    branch,
    is_main,
    calls,
    mean_us,
    min_us,
    max_us,
    leg_count,
    coalesce(is_wrong, false) as is_wrong,
    item_hash as series_hash
from latest
{% endmacro %}

{% macro conformed_measurements(only_changed=false) %}
{%- set series = ['suite', 'kernel', 'device', 'dtype', 'shape', 'method', 'metric', 'unit'] %}
with latest as ({{ latest_arrivals('measurements', series, only_changed) }})

select
    load_id,
    project,
    {{ series | join(', ') }},
    better,
    run_id,
    run_name,
    run_at,
    run_order,
    commit,
    committed_at,
    branch,
    is_main,
    value
from latest
{% endmacro %}

{#
Kernels' results are read again a device at a time, from the first day that the log of changes has
for it in these raw tables. This is that day for a row's device, or null.
#}
{% macro first_changed_day(table_names, row) -%}
    if(
        {# Another main branch changes all of history. -#}
        exists (select 1 from raw.changes where table_name = 'projects'),
        '-infinity'::date,
        (
            select min(changes.measured_on) from raw.changes as changes
            where
                changes.table_name in ('{{ table_names.split() | join("', '") }}')
                and changes.project = {{ row }}.project
                and changes.device = {{ row }}.device
        )
    )
{%- endmacro %}

{% macro is_device_day_to_build(table_names, row) -%}
    {%- if is_incremental() -%}
        coalesce({{ row }}.run_at >= {{ first_changed_day(table_names, row) }}, false)
    {%- else -%}
        true
    {%- endif -%}
{%- endmacro %}

{# The staging view of `kernel_timings` or `measurements`, for the devices to build. #}
{% macro devices_to_build(table_name) -%}
    {%- set all, changed = ref('stg_raw__' ~ table_name), ref('stg_raw__changed_' ~ table_name) -%}
    {{ changed if is_incremental() else all }}
{%- endmacro %}

{# Whatever holds the numbers of runs is built again for more series than are judged again. #}
{% macro series_to_number(series) -%}
    (select * from {{ series }} {% if is_incremental() %}where is_renumbered{% endif %})
{%- endmacro %}

{# Predicates, as in `stale.sql`. #}

{% macro on_changed_device_days(table_names) -%}
    {{ return(['old.run_at >= ' ~ first_changed_day(table_names, 'old')]) }}
{%- endmacro %}

{% macro of_renumbered_series() -%}
    {{ return([
        'series_id not in (select series_id from intermediate.int_kernel_series where not is_renumbered)'
    ]) }}
{%- endmacro %}
