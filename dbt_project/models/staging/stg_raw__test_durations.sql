select * from {{ source('raw', 'test_durations') }}
