{{ config(materialized='incremental', incremental_predicates=on_stale_test_days('run_on')) }}

select
    files.project,
    files.run_on,
    {{ published_run_key('files.run_hash') }} as run_key,
    files.test_file,
    files.duration_s,
    files.test_count,
    files.failed_count,
    files.test_count - files.ran_count as skipped_count,
    files.leg_count,
    files.name_sample
from {{ ref('int_run_files') }} as files
inner join {{ ref('int_test_runs') }} as runs on files.run_hash = runs.run_hash
where runs.is_report and {{ is_test_day_to_build('files.run_on', 'files.project') }}
order by files.project, files.run_on, files.run_hash
