with latest as (
    {{ latest_arrivals(
        'sweep_measurements', ['suite', 'kernel', 'device', 'dtype', 'shape', 'method']
    ) }}
)

select
    project,
    run_id as sweep_id,
    run_at as swept_at,
    op,
    suite,
    kernel,
    device,
    dtype,
    shape,
    method,
    time_us,
    calls,
    min_us,
    max_us,
    iqr_us,
    baseline_us,
    is_accurate,
    gbps,
    tflops,
    called,
    method_reason,
    throttling,
    driver,
    versions,
    accuracy_reason,
    baseline_method,
    clock_mhz,
    min_clock_mhz,
    is_tf32,
    peak_memory_bytes,
    commit,
    committed_at,
    load_id,
    branch,
    is_main
from latest
