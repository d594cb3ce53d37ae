select * from {{ source('raw', 'thresholds') }}
