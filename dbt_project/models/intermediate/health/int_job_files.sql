with runs as (
    select runs.*, sizes.job_hash, sizes.job_run
    from {{ ref('int_test_runs') }} as runs
    inner join {{ ref('int_run_sizes') }} as sizes on runs.run_hash = sizes.run_hash
    where runs.is_main
),

files as (
    select
        runs.job_hash,
        files.test_file,
        min(runs.point_number) as first_point,
        max(runs.job_run) as last_job_run,
        arg_max(files.test_count, runs.job_run) as test_count
    from {{ ref('int_run_files') }} as files
    inner join runs on files.run_hash = runs.run_hash
    group by all
)

select
    files.*,
    runs.project,
    runs.job,
    runs.config,
    runs.is_labelled,
    runs.run_hash as last_run_hash,
    runs.point_number as last_point
from files
inner join runs on files.job_hash = runs.job_hash and files.last_job_run = runs.job_run
