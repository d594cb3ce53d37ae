{{ config(materialized='incremental', incremental_predicates=on_stale_test_days('run_on')) }}

with loads as (
    select * from {{ ref('int_test_loads') }}
    where {{ is_test_day_to_build('run_on') }}
),

retried as (
    select load_hash, test_hash from {{ ref('int_shared_results') }}
    where has_failed and is_retried and run_on in (select loads.run_on from loads)
)

select
    loads.project,
    runs.run_id,
    loads.job,
    loads.config,
    failures.test_file,
    failures.test_class,
    failures.test_name,
    coalesce(loads.attempt, 1) as attempt,
    failures.message,
    coalesce(failures.details, failures.message) as details,
    loads.job_url,
    failures.is_retried_in_report or retried.load_hash is not null as is_retried,
    failures.retries,
    failures.has_file_gone_on,
    failures.node_id,
    loads.run_on,
    {{ published_run_key('loads.run_hash') }} as run_key,
    failures.load_id,
    failures.case_number,
    {{ full_name('failures') }} as name
from {{ ref('int_test_failures') }} as failures
inner join loads on failures.load_id = loads.load_id
inner join {{ ref('int_test_runs') }} as runs on loads.run_hash = runs.run_hash
left join retried on loads.load_hash = retried.load_hash and failures.test_hash = retried.test_hash
order by loads.project, loads.run_on, loads.run_hash
