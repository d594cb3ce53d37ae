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

{#
The sizes in a shape such as `64x32` or `M=64 N=32`, and in the largest tensor of `[[64, 32], [32]]`.
A number that is part of a word, a fraction or a repeat's `#2` is no size.
#}
{% macro dims_of(shape) -%}
    {%- set tensors -%} regexp_extract_all({{ shape }}, '\[\s*(\d[\d,\s]*)\]', 1) {%- endset -%}
    list_max(list_transform(
        list_transform(
            if(len({{ tensors }}) > 0, {{ tensors }}, [regexp_replace({{ shape }}, ' #\d+$', '')]),
            lambda text: flatten(list_transform(
                list_filter(
                    regexp_split_to_array(text, '[^\w.^-]+'),
                    lambda word: regexp_full_match(word, '\d{1,15}(x\d{1,15})*|2\^[1-5]?\d')
                ),
                lambda word: if('^' in word, [(2 ** word[3:]::int)::bigint], string_split(word, 'x')::bigint[])
            ))
        ),
        lambda sizes: struct_pack(product := list_product(sizes), sizes := sizes)
    ))['sizes']
{%- endmacro %}

{# Google Benchmark and Go put a case's sizes in its name. #}
{% macro dims_of_series() -%}
    {{ dims_of("if(shape = '', regexp_extract(kernel, '/(.*)', 1), shape)") }}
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
    coalesce(is_in_doubt, false) as is_in_doubt,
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
Kernels' results are read again a device at a time. These are the devices that have changed in some
raw tables since the last publish, each with its first day that has.
#}
{% macro changed_devices(table_names) -%}
    (
        select project as changed_project, device as changed_device, min(measured_on) as changed_from
        from (
            select project, device, measured_on from raw.changes
            where table_name in ('{{ table_names.split() | join("', '") }}')
            {#- Another main branch changes all of history. #}
            {%- for name in table_names.split() %}
            union all
            select project, device, '-infinity'::date from raw.{{ name }}
            where exists (select 1 from raw.changes where table_name = 'projects')
            {%- endfor %}
        )
        group by project, device
    )
{%- endmacro %}

{% macro is_changed_device_day(table_names) -%}
    {%- set devices = changed_devices(table_names) -%}
    {#- The first of these lets DuckDB skip other devices unread. -#}
    device in (select changed.changed_device from {{ devices }} as changed)
    and exists (
        select 1 from {{ devices }} as changed
        where changed_project = project and changed_device = device and changed_from <= run_at
    )
{%- endmacro %}

{% macro is_device_day_to_build(table_names) -%}
    {{ is_changed_device_day(table_names) if is_incremental() else 'true' }}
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
    {{ return([is_changed_device_day(table_names)]) }}
{%- endmacro %}

{% macro of_renumbered_series() -%}
    {{ return([
        'series_id not in (select series_id from intermediate.int_kernel_series where not is_renumbered)'
    ]) }}
{%- endmacro %}
