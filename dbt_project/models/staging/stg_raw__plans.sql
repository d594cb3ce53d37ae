select settings from {{ source('raw', 'plans') }}
