select project, first_day from {{ source('raw', 'case_windows') }}
