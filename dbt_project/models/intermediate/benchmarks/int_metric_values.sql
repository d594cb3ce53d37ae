{{ config(
    materialized='incremental', incremental_predicates=on_changed_device_days('measurements')
) }}

select
    * exclude (branch, is_main),
    {{ stable_number(
        ['project', 'suite', 'kernel', 'device', 'dtype', 'shape', 'method', 'metric', 'unit']
    ) }} as series_id,
    {{ kernel_run_hash() }} as run_hash
from {{ devices_to_build('measurements') }}
where is_main and {{ is_device_day_to_build('measurements') }}
