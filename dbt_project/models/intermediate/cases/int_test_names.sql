{{ config(
    materialized='incremental',
    unique_key=['test_hash', 'node_hash'],
    incremental_predicates=['project not in (select project from staging.stg_raw__test_loads)']
) }}
-- depends_on: {{ ref('stg_raw__test_loads') }}

with named as (
    select test_hash, node_hash, project, test_file, test_class, test_name, node_id
    from {{ cases_to_build() }}
    union all
    select test_hash, node_hash, project, test_file, test_class, test_name, node_id
    from {{ durations_to_build() }} as durations
)

select
    test_hash,
    node_hash,
    any_value(project) as project,
    any_value(test_file) as test_file,
    any_value(test_class) as test_class,
    any_value(test_name) as test_name,
    any_value(node_id) as node_id
from named
group by test_hash, node_hash
order by project, test_file, test_class, test_name
