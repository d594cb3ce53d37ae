select * from {{ source('raw', 'operators') }}
