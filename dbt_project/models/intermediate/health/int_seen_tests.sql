with loads as (
    select
        loads.*,
        sizes.is_outage or reports.mostly_failed as is_bad_report,
        -- Elsewhere a test has one result for each trial, and counting them is far cheaper.
        reports.shares_tests or count(distinct run_hash) over (partition by loads.trial_hash) > 1
            as may_repeat
    from ({{ health_loads() }}) as loads
    left join {{ ref('int_run_sizes') }} as sizes using (run_hash)
    left join {{ ref('int_run_reports') }} as reports using (run_hash, load_hash)
),

results as (
    select *, is_report and if(has_failed, not is_bad_report, has_passed) as is_trial
    from ({{ results_of('loads') }}) as recent
)

select
    job,
    config,
    test_hash,
    node_hash,
    bool_or(is_main) as is_on_main,
    count(*) filter (where is_trial and not may_repeat)
    + count(distinct trial_hash) filter (where is_trial and may_repeat) as trials
from results
group by all
