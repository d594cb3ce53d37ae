with missing as (
    select
        files.*,
        runs.run_name,
        runs.run_on,
        runs.commit,
        {{ stable_id([
            "'missing'", 'files.project', 'files.job', 'files.config', 'files.test_file', 'runs.run_name'
        ]) }} as missing_id
    from {{ ref('int_missing_files') }} as files
    inner join {{ ref('int_test_runs') }} as runs on files.last_run_hash = runs.run_hash
    where files.is_lasting or not files.may_be_delayed
)

select
    missing.project,
    missing.job,
    missing.config,
    missing.test_file,
    missing.path,
    missing.test_count::bigint as test_count,
    missing.missing_runs,
    missing.is_lasting,
    missing.run_name as last_run_id,
    missing.run_on as last_seen_on,
    missing.commit as last_commit,
    {{ owners_of('missing', 'path') }} as owners,
    'open' as state,
    missing.missing_id,
    missing.missing_id as own_id
from missing
