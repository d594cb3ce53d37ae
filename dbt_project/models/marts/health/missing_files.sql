{{ config(materialized='view') }}

select
    project,
    job,
    config,
    test_file,
    path,
    test_count,
    missing_runs,
    is_lasting,
    last_run_id,
    last_seen_on,
    last_commit,
    owners,
    state,
    note,
    missing_id
from {{ triaged(ref('int_untriaged_missing_files')) }} as triaged
order by project, test_file, job, config
