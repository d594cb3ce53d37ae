with latest as (
    {{ latest_arrivals(
        'kernel_timings', ['suite', 'kernel', 'device', 'dtype', 'shape', 'method']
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
