with reports as (
    select
        results.project,
        results.job,
        results.config,
        results.test_file,
        results.test_class,
        results.test_name,
        results.run_on,
        results.load_id,
        -- With no label, nothing says that two reports tested the same code.
        coalesce(results.commit, loads.run_id, results.load_id) as trial,
        bool_or(results.outcome != 'passed') as has_failed,
        bool_or(results.outcome = 'passed' and results.retries > 0) as has_passed_on_retry
    from {{ ref('test_case_results') }} as results
    inner join {{ ref('int_test_horizons') }} as horizons
        on results.project = horizons.project and results.run_on >= horizons.health_from
    inner join {{ ref('stg_raw__loads') }} as loads on results.load_id = loads.load_id
    where results.outcome != 'skipped' and not results.is_superseded
    group by all
),

trials as (
    select
        project,
        test_file,
        test_class,
        test_name,
        max(run_on) as run_on,
        bool_or(has_passed_on_retry) or (bool_or(has_failed) and bool_or(not has_failed))
            as is_flaky
    from reports
    group by project, job, config, test_file, test_class, test_name, trial
)

select
    project,
    test_file,
    test_class,
    test_name,
    avg(is_flaky::int) as flake_rate,
    count(*) filter (where is_flaky) as flaky_trials,
    count(*) as trials,
    max(run_on) filter (where is_flaky) as last_flaked_on
from trials
group by all
having bool_or(is_flaky)
