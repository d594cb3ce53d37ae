select
    swept.project,
    swept.run_id as sweep_id,
    swept.run_at as swept_at,
    swept.repo,
    swept.op,
    swept.op_file,
    swept.status,
    swept.reason,
    swept.attempts,
    swept.slot
from {{ ref('stg_raw__sweep_results') }} as swept
inner join {{ ref('stg_raw__loads') }} as loads
    on swept.load_id = loads.load_id and loads.table_name = 'sweep_results'
-- A resumed sweep arrives again.
qualify row_number() over (
    partition by swept.project, swept.run_id, swept.repo, swept.op, swept.op_file
    order by loads.arrived_at desc
) = 1
