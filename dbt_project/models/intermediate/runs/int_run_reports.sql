{{ config(materialized='incremental', incremental_predicates=on_stale_test_days('run_on')) }}

with loads as (
    select project, run_on, run_hash, load_hash, measured_on
    from {{ ref('int_test_loads') }}
    where
        is_report
        and {{ is_test_day_to_build('run_on') }}
),

results as not materialized ({{ results_of('loads') }}),

sizes as (
    select
        results.load_hash,
        count(*) as test_count,
        count(distinct names.test_file) as file_count,
        round(coalesce(sum(results.duration_s), 0) + coalesce(sum(results.file_setup_s), 0), 6)
            as test_s,
        {{ set_hash('results.test_hash') }} as names_hash,
        bool_or(results.ends_in_failure) as ends_in_failure,
        {{ mostly_failed('count_if(results.has_failed)', 'count_if(results.attempts > 0)') }}
            as mostly_failed
    from results
    inner join {{ ref('int_test_names') }} as names using (test_hash, node_hash)
    group by all
),

shared as (
    select load_hash, bool_and(is_retried) as is_replaced
    from {{ ref('int_shared_results') }}
    where run_on in (select loads.run_on from loads)
    group by all
)

select
    loads.project,
    loads.run_on,
    loads.run_hash,
    loads.load_hash,
    sizes.names_hash,
    coalesce(sizes.test_count, 0) as test_count,
    coalesce(sizes.file_count, 0) as file_count,
    coalesce(sizes.test_s, 0) as test_s,
    coalesce(sizes.ends_in_failure, false) as ends_in_failure,
    coalesce(sizes.mostly_failed, false) as mostly_failed,
    shared.load_hash is not null as shares_tests,
    coalesce(shared.is_replaced, false) as is_replaced
from loads
left join sizes on loads.load_hash = sizes.load_hash
left join shared on loads.load_hash = shared.load_hash
