select * from {{ source('raw', 'stale_days') }}
