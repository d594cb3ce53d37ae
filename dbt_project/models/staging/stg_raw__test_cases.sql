select * from {{ source('raw', 'test_cases') }}
