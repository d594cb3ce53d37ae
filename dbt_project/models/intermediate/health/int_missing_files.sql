with newest as (
    select runs.*, sizes.* exclude (run_hash, is_main)
    from {{ ref('int_test_runs') }} as runs
    inner join {{ ref('int_run_sizes') }} as sizes on runs.run_hash = sizes.run_hash
    inner join {{ ref('int_test_horizons') }} as horizons on runs.project = horizons.project
    where runs.is_main and runs.placed_on >= horizons.weights_from
    qualify sizes.job_run = max(sizes.job_run) over (partition by sizes.job_hash)
),

files as (
    select
        *,
        -- A file that another job has taken over is not lost.
        max(first_point) over (partition by project, test_file) > last_point as is_taken_over
    from {{ ref('int_job_files') }}
)

select
    files.project,
    files.job,
    files.config,
    files.test_file,
    paths.path,
    files.test_count,
    files.last_run_hash,
    newest.job_run - files.last_job_run as missing_runs,
    missing_runs >= {{ var('deleted_after_runs') }} as is_lasting,
    newest.report_count < newest.usual_report_count or newest.is_outage as may_be_delayed
from files
inner join newest on files.job_hash = newest.job_hash and files.last_job_run < newest.job_run
inner join {{ ref('int_test_paths') }} as paths
    on
        (files.project, files.job, files.config, files.test_file)
        = (paths.project, paths.job, paths.config, paths.test_file)
where
    paths.path is not null
    and not files.is_taken_over
    and (files.project, files.test_file) not in (
        select moved.project, moved.test_file from {{ ref('int_moved_tests') }} as moved
    )
