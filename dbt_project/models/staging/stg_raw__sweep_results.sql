select * from {{ source('raw', 'sweep_results') }}
