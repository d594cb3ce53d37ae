select * from {{ source('raw', 'test_times') }}
