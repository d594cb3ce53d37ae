{{ config(
    materialized='incremental',
    database='draft',
    schema='internal',
    incremental_predicates=of_changed_or_expired_reports()
) }}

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
    cases.case_number,
    cases.branch
from {{ cases_to_build() }} as cases
inner join {{ ref('int_test_loads') }} as loads on cases.load_id = loads.load_id
anti join {{ ref('stg_raw__case_windows') }} as windows
    on loads.project = windows.project and loads.run_on < windows.first_day
