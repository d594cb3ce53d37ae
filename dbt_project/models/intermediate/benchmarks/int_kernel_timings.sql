{{ config(
    materialized='incremental', incremental_predicates=on_changed_device_days('kernel_timings')
) }}

-- Read twice. Two copies of the view's joins would not both fit in memory on a long history.
with timings as materialized (
    select
        staged.*,
        hash(staged.calls, staged.mean_us, staged.min_us, staged.max_us) as numbers,
        {{ is_device_day_to_build('kernel_timings') }} as is_stale
    from {{ devices_to_build('kernel_timings') }} as staged
),

last_kept as (
    select series_hash, arg_max(numbers, (run_at, run_order)) as numbers
    from timings
    where not is_stale
    group by all
)

select
    timings.project,
    timings.suite,
    timings.kernel,
    timings.device,
    timings.dtype,
    timings.shape,
    timings.method,
    timings.run_id,
    timings.run_at,
    timings.commit,
    timings.calls,
    timings.mean_us,
    timings.min_us,
    timings.max_us,
    -- A coarse timer can repeat one round number. It does not repeat a spread, or six digits.
    coalesce(
        timings.numbers = lag(timings.numbers, 1, last_kept.numbers)
            over (
                partition by timings.series_hash order by timings.run_at, timings.run_order
            )
        and (
            timings.min_us < timings.max_us
            or abs(printf('%.5g', timings.mean_us)::double / timings.mean_us - 1) between 1e-9 and 1
        ),
        false
    ) as is_carried_over,
    timings.is_wrong,
    timings.is_in_doubt,
    timings.leg_count,
    {{ stable_number(['project', 'suite', 'kernel', 'device', 'dtype', 'shape', 'method']) }}
        as series_id,
    timings.run_order,
    timings.load_id,
    timings.run_name,
    timings.branch,
    timings.is_main,
    timings.committed_at,
    {{ kernel_run_hash() }} as run_hash
from timings
left join last_kept on timings.series_hash = last_kept.series_hash
where timings.is_stale
order by timings.project, timings.run_at
