select * from {{ source('raw', 'disabled_tests') }}
