{{ config(
    materialized='incremental',
    incremental_predicates=['project not in (select project from staging.stg_raw__test_loads)']
) }}
-- depends_on: {{ ref('stg_raw__test_loads') }}

-- Most runs bring no new name, and then only the hashes are read.
with unknown as materialized (
    select distinct test_hash, node_hash from {{ ref('int_test_names') }}
    {% if is_incremental() %}anti join {{ this }} using (test_hash, node_hash){% endif %}
)

select distinct on (test_hash, node_hash) *
from {{ ref('int_test_names') }}
semi join unknown using (test_hash, node_hash)
order by project, test_file, test_class, test_name
