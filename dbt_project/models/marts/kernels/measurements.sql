{{ config(
    materialized='incremental', incremental_predicates=on_changed_device_days('measurements')
) }}

select
    project,
    suite,
    kernel,
    device,
    dtype,
    shape,
    method,
    metric,
    unit,
    better,
    run_id,
    run_at,
    commit,
    branch,
    is_main,
    value,
    run_name,
    load_id
from {{ devices_to_build('measurements') }}
where {{ is_device_day_to_build('measurements') }}
order by project, run_at
