{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="{{ delete_stale_test_days('run_on') }}"
) }}
-- depends_on: {{ ref('stg_raw__stale_days') }}

select
    cases.project,
    cases.job,
    cases.config,
    cases.run_id,
    loads.run_on,
    cases.run_at,
    cases.commit,
    cases.test_file,
    cases.test_class,
    cases.test_name,
    cases.node_id,
    cases.outcome,
    cases.duration_s,
    cases.retries,
    cases.is_superseded,
    cases.load_id,
    cases.case_number
from {{ ref('stg_raw__test_cases') }} as cases
inner join {{ ref('stg_raw__loads') }} as loads
    on cases.load_id = loads.load_id and cases.measured_on = loads.measured_on
{% if is_incremental() -%}
    where (loads.project, loads.run_on) in ({{ stale_test_days() }})
{%- endif %}
