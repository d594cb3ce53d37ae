{{ config(materialized='view') }}

with parts as (
    select finding_id, state from {{ ref('test_regressions') }}
    union all
    select finding_id, state from {{ ref('test_case_regressions') }} where file_change_id is null
    union all
    select finding_id, state from {{ ref('test_run_shifts') }}
)

select
    project,
    finding_id,
    series_id,
    name,
    runs_from_start,
    run_id,
    value,
    level,
    noise,
    is_shift,
    commit
from {{ ref('int_untriaged_test_finding_histories') }}
where finding_id in (select parts.finding_id from parts where parts.state = 'open')
order by finding_id, runs_from_start
