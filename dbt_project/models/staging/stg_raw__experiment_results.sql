select * from {{ source('raw', 'experiment_results') }}
