{{ config(
    materialized='incremental',
    incremental_predicates=unless_built_earlier('project, job, config', 'int_test_weights')
) }}

select project, job, config, test_file, test_id, weight_s
from {{ ref('int_test_weights') }}
where {{ is_built_lately() }}
order by all
