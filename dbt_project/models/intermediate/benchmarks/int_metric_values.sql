select
    * exclude (branch, is_main),
    {{ stable_number(
        ['project', 'suite', 'kernel', 'device', 'dtype', 'shape', 'method', 'metric', 'unit']
    ) }} as series_id,
    {{ kernel_run_hash() }} as run_hash
from {{ ref('stg_raw__measurements') }}
where is_main
