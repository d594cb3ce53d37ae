{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="{{ delete_stale_test_days('run_on') }}"
) }}
-- depends_on: {{ ref('stg_raw__stale_days') }}

with reports as (
    select * from {{ ref('stg_raw__loads') }}
    {% if is_incremental() -%}
        where (project, run_on) in ({{ stale_test_days() }})
    {%- endif %}
)

select
    cases.project,
    cases.job,
    cases.config,
    cases.run_id,
    reports.run_on,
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
inner join reports on cases.load_id = reports.load_id and cases.measured_on = reports.measured_on
