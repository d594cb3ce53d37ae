select
    project,
    suite,
    kernel,
    device,
    dtype,
    shape,
    method,
    status,
    run_count,
    last_seen_at,
    baseline as baseline_us,
    noise,
    large_change,
    min_change,
    min_score,
    min_delta,
    series_id
from ({{ series_baselines(ref('int_kernel_series'), ref('int_kernel_levels')) }}) as series
