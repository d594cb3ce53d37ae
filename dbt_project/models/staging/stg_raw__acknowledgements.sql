select id, arg_max(note, acknowledged_at) as note, max(acknowledged_at) as acknowledged_at
from {{ source('raw', 'acknowledgements') }}
group by id
