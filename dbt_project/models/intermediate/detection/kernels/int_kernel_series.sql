{% set names = ['project', 'suite', 'kernel', 'device', 'dtype', 'shape', 'method'] %}

with seen as (
    select
        series_id,
        {% for name in names %}
            any_value({{ name }}) as {{ name }},
        {% endfor %}
        'kernel' as kind,
        1 as worse_sign,
        max(run_at) as last_seen_at,
        min(mean_us) filter (where mean_us > 0) as smallest_value
    from {{ ref('int_kernel_timings') }}
    where is_main
    group by series_id
    union all by name
    select
        series_id,
        {% for name in names %}
            any_value({{ name }}) as {{ name }},
        {% endfor %}
        'metric' as kind,
        any_value(metric) as metric,
        any_value(unit) as unit,
        if(arg_max(better, (run_at, run_order)) = 'higher', -1, 1) as worse_sign,
        max(run_at) as last_seen_at,
        case
            when min(value) <= 0
                then coalesce(min(abs(nullif(value, 0))), 1) * {{ var('zero_share') }}
        end as zero_scale
    from {{ ref('int_metric_values') }}
    group by series_id
),

sized as (
    select
        *,
        hash(project, device, metric, unit) as cohort_id,
        -- The name without its arguments and sizes: `gemm<64>`, `gemm[64]`, `gemm/64`, `gemm_8x8`.
        hash(regexp_replace({{ bare_name() }}, '[<(\[].*|/([^/]*[=:])?-?\d.*|_\d+(x\d+)+', '', 'g'))
            as kernel_key,
        ntile(3) over (partition by project, device, kind order by smallest_value, series_id)
            as duration_band,
        {{ has_changed('thresholds kernel_commits') }}
        or project in (select stale.project from {{ ref('int_stale_kernel_days') }} as stale)
        or project in (select changes.project from {{ changes_of('measurements') }} as changes)
            as is_stale
    from seen
),

voting as (select *, 1 / count(*) over (partition by cohort_id, kernel_key) as vote from sized)

{{ with_thresholds('voting', 'kernel') }}
