with projects as (select distinct project from {{ ref('stg_raw__repository_files') }}),

files as (
    select
        project, job, config, test_file,
        last_job_run = max(last_job_run) over (partition by job_hash) as is_current
    from {{ ref('int_job_files') }}
    semi join projects using (project)
    union all
    select distinct project, job, config, test_file, true as is_current
    from {{ ref('int_test_file_timings') }}
    semi join projects using (project)
    where
        snapshot_hash is not null
        and snapshot_date >= (select min(first_day) from {{ ref('int_test_horizons') }})
)

select project, job, config, test_file, bool_or(is_current) as is_current from files group by all
