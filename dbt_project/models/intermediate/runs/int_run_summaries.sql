{{ config(materialized='ephemeral') }}

{% set share = var('partial_share') %}

with missing as (
    select run_hash, sum(missing_count) as missing_count, sum(missing_s) as missing_s
    from {{ ref('int_unfinished_files') }}
    group by all
),

walls as (
    select reports.run_hash, max(coalesce(loads.wall_s, reports.test_s)) as wall_s
    from {{ ref('int_run_reports') }} as reports
    inner join {{ ref('stg_raw__test_loads') }} as loads on reports.load_hash = hash(loads.load_id)
    where not reports.is_replaced
    group by all
),

runs as (
    select
        runs.*,
        sizes.* exclude (run_hash, is_main),
        walls.wall_s,
        -- Tests that have only moved to another file are not missing.
        least(coalesce(missing.missing_count, 0), sizes.largest_count - sizes.held_count)
            as missing_on_main,
        missing.missing_s
    from {{ ref('int_test_runs') }} as runs
    inner join {{ ref('int_run_sizes') }} as sizes using (run_hash)
    inner join walls using (run_hash)
    left join missing using (run_hash)
),

-- A branch's neighbour is the last run of main that lacked nothing, or else main's first.
whole_main as (
    select
        project,
        job,
        config,
        if(row_number() over in_order = 1, '-infinity', started_at) as since,
        held_count,
        ran_count,
        report_count
    from runs
    where is_main and missing_on_main = 0 and ran_count > 0
    window in_order as (partition by project, job, config order by job_run)
    qualify
        row_number() over in_order = 1
        or job_run = max(job_run) over (partition by project, job, config, started_at)
),

compared as (
    select
        runs.*,
        case
            when runs.is_main then runs.missing_on_main
            when 2 * runs.ran_count < least(runs.test_count, main.ran_count)
                then coalesce(main.ran_count - runs.ran_count, 0)
            else greatest(main.held_count - runs.held_count, 0)
        end as missing_tests,
        runs.report_count < if(runs.is_main, runs.usual_report_count, main.report_count)
            as lacks_a_report
    from runs
    asof left join whole_main as main
        on
            runs.project = main.project
            and runs.job = main.job
            and runs.config = main.config
            and runs.started_at >= main.since
)

select
    project,
    run_id,
    job,
    config,
    branch,
    commit,
    is_main,
    started_at,
    case
        when is_outage then 'outage'
        when ran_count = 0 then 'partial'
        when
            missing_tests > 0
            and (
                missing_tests > {{ share }} * (held_count + missing_tests)
                or missing_s > {{ share }} * (test_s + missing_s)
                or lacks_a_report
                or ends_in_failure
            )
            then 'partial'
        else 'complete'
    end as status,
    wall_s,
    test_s,
    report_count,
    test_count,
    failed_count,
    test_count - ran_count as skipped_count,
    missing_tests::bigint as missing_count,
    if(is_main, job_run, null) as run_number,
    {{ published_run_key('run_hash') }} as run_key,
    coalesce(run_name, run_id) as run_name,
    run_on,
    commit_hash
from compared
order by project, job, config, not is_main, run_number, started_at
