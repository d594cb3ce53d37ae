{{ config(materialized='view') }}

select
    project,
    suite,
    kernel,
    device,
    fault,
    cases,
    reason,
    previous_run_id,
    previous_commit,
    run_id,
    commit,
    failing_runs,
    first_failed_at,
    last_failed_at,
    range_url,
    owners,
    state,
    note,
    failure_id
from {{ triaged(ref('int_untriaged_failing_benchmarks')) }} as triaged
order by project asc, first_failed_at desc, suite asc, kernel asc
