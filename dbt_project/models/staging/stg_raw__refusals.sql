select * from {{ source('raw', 'refusals') }}
