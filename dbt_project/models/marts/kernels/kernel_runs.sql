select
    project,
    run_name,
    run_at,
    commit,
    run_number
from {{ ref('int_kernel_runs') }}
order by project, run_number
