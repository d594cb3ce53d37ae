select
    * exclude (measured_on, committed_at),
    {{ is_main() }} as is_main
from {{ source('raw', 'faults') }}
