with loads as (
    select project, run_on, run_hash, load_hash, measured_on, attempt, ci_job, ci_job_id
    from {{ ref('int_test_loads') }}
    where
        is_report
        and (project, run_on) in (select project, day from {{ ref('int_stale_test_days') }})
    qualify count(*) over (partition by run_hash) > 1
),

results as not materialized ({{ results_of('loads') }}),

repeats as (select run_hash, test_hash from results group by all having count(*) > 1)

select
    project,
    run_on,
    run_hash,
    load_hash,
    attempt,
    ci_job,
    ci_job_id,
    test_hash,
    node_hash,
    duration_s,
    has_passed or has_failed as has_run,
    has_failed
from results
where load_hash in (
    select sharing.load_hash from results as sharing semi join repeats using (run_hash, test_hash)
)
