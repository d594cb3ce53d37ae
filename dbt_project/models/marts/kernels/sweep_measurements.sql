select
    swept.project,
    swept.run_id as sweep_id,
    swept.run_at as swept_at,
    swept.op,
    swept.suite,
    swept.kernel,
    swept.device,
    swept.dtype,
    swept.shape,
    swept.method,
    swept.time_us,
    swept.calls,
    swept.min_us,
    swept.max_us,
    swept.iqr_us,
    swept.baseline_us,
    if(swept.is_accurate is false, null, swept.baseline_us / nullif(swept.time_us, 0)) as speedup,
    swept.is_accurate,
    swept.gbps,
    swept.tflops,
    swept.called,
    swept.method_reason,
    swept.throttling,
    swept.driver,
    swept.versions
from {{ ref('stg_raw__sweep_measurements') }} as swept
inner join {{ ref('stg_raw__loads') }} as loads
    on swept.load_id = loads.load_id and loads.table_name = 'sweep_measurements'
-- A resumed sweep arrives again.
qualify row_number() over (
    partition by
        swept.project, swept.run_id,
        swept.suite, swept.kernel, swept.device, swept.dtype, swept.shape, swept.method
    order by loads.arrived_at desc
) = 1
