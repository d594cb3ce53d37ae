select * from {{ source('raw', 'experiments') }}
