{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="{{ delete_stale_kernel_runs() }}"
) }}
-- depends_on: {{ ref('stg_raw__stale_days') }}

with arrivals as (
    select
        timings.*,
        loads.arrived_at
    from {{ ref('stg_raw__kernel_timings') }} as timings
    inner join {{ ref('stg_raw__loads') }} as loads
        on timings.load_id = loads.load_id and loads.table_name = 'kernel_timings'
    {% if is_incremental() -%}
        inner join ({{ stale_kernel_days() }}) as stale
            on timings.project = stale.project and timings.measured_on >= stale.first_day
    {%- endif %}
),

-- Runs at one moment go by the numbers in their ids (`_0`, `_1`, `r9`, `r10`). Commit hashes
-- and words have no order of their own, so they go by arrival.
runs as (
    select
        project,
        run_id,
        case
            when
                regexp_matches(run_id, '\d')
                and not regexp_matches(regexp_extract(run_id, '[0-9a-f]{7,}$'), '[a-f]')
                then regexp_replace(
                    regexp_replace(run_id, '(\d+)', '000000000000\1', 'g'), '0*(\d{12})', '\1', 'g'
                )
            else strftime(min(arrived_at), '%Y%m%d%H%M%S%f') || run_id
        end as run_order
    from arrivals
    group by project, run_id
),

winners as (
    select *
    from arrivals
    qualify row_number() over (
        partition by series_id, run_id order by arrived_at desc, load_id desc
    ) = 1
),

fresh as (
    select
        winners.*,
        runs.run_order,
        hash(winners.calls, winners.mean_us, winners.min_us, winners.max_us) as numbers
    from winners
    inner join runs on winners.project = runs.project and winners.run_id = runs.run_id
    {% if is_incremental() -%}
        inner join ({{ stale_kernel_days() }}) as stale
            on winners.project = stale.project and winners.run_at >= stale.first_day
    {%- endif %}
),

kept as (
    {% if is_incremental() -%}
        select
            series_id,
            arg_max(hash(calls, mean_us, min_us, max_us), (run_at, run_order)) as numbers
        from {{ this }}
        group by all
    {%- else -%}
        select series_id, numbers from fresh where false
    {%- endif %}
)

select
    fresh.project,
    fresh.suite,
    fresh.kernel,
    fresh.device,
    fresh.dtype,
    fresh.shape,
    fresh.method,
    fresh.run_id,
    fresh.run_at,
    fresh.commit,
    fresh.calls,
    fresh.mean_us,
    fresh.min_us,
    fresh.max_us,
    -- A coarse timer can repeat one round number. It does not repeat a spread, or six digits.
    coalesce(
        fresh.numbers = lag(fresh.numbers, 1, kept.numbers)
            over (
                partition by fresh.series_id order by fresh.run_at, fresh.run_order
            )
        and (
            fresh.min_us < fresh.max_us
            or abs(printf('%.5g', fresh.mean_us)::double / fresh.mean_us - 1) between 1e-9 and 1
        ),
        false
    ) as is_carried_over,
    coalesce(fresh.is_wrong, false) as is_wrong,
    fresh.series_id,
    fresh.run_order,
    fresh.load_id
from fresh
left join kept on fresh.series_id = kept.series_id
