select * from {{ source('raw', 'sweep_measurements') }}
