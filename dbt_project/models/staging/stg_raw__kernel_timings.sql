select
    *,
    {{ stable_number(['project', 'suite', 'kernel', 'device', 'dtype', 'shape', 'method']) }}
        as series_id
from {{ source('raw', 'kernel_timings') }}
