select * from {{ source('raw', 'slow_tests') }}
