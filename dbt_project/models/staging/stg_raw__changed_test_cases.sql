-- A filter on the whole view would have to open every file.
-- depends_on: {{ source('raw', 'test_cases') }}
{{ conformed_cases('raw.changed_test_cases') }}
