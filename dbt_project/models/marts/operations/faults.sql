with of_benchmarks as (
    select load_id from {{ ref('stg_raw__kernel_loads') }}
)

select
    project,
    load_id,
    fault_number,
    kind,
    place,
    kernel,
    shape,
    suites,
    devices,
    cause,
    load_id in (select of_benchmarks.load_id from of_benchmarks) as is_of_benchmarks,
    run_id,
    run_at,
    commit,
    branch,
    is_main
from {{ ref('stg_raw__faults') }}
order by project, run_at, load_id, fault_number
