select
    * exclude (measured_on),
    {{ is_main() }} as is_main
from {{ source('raw', 'faults') }}
