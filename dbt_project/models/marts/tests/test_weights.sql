{{ config(materialized='incremental', incremental_predicates=of_jobs_weighed_again()) }}

select project, job, config, test_file, test_id, weight_s
from {{ ref('int_test_weights') }}
{% if is_incremental() %}
    where built_after is not distinct from (select generation from raw.build)
{% endif %}
order by all
