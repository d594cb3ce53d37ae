with loads as materialized (
    select
        loads.*,
        runs.run_number,
        coalesce(runs.run_name, runs.run_id) as run_name,
        loads.run_on >= horizons.health_from as is_recent,
        sizes.is_outage,
        -- A shard that fails wholly may be really broken, but it shows no flake.
        reports.mostly_failed as is_bad_report,
        coalesce(files.wall_s, reports.test_s) as wall_s,
        count(*) over (partition by loads.trial_hash) > 1 as is_repeated
    from {{ ref('int_test_loads') }} as loads
    inner join {{ ref('int_test_runs') }} as runs on loads.run_hash = runs.run_hash
    inner join {{ ref('int_run_sizes') }} as sizes on loads.run_hash = sizes.run_hash
    inner join {{ ref('int_run_reports') }} as reports on loads.load_hash = reports.load_hash
    inner join {{ ref('stg_raw__test_loads') }} as files on loads.load_id = files.load_id
    inner join {{ ref('int_test_horizons') }} as horizons on loads.project = horizons.project
),

recent_loads as (select * from loads where is_recent),

moved as (select test_hash, present_hash from {{ ref('int_moved_tests') }}),

bad_results as materialized (
    select * from {{ ref('int_test_results') }}
    where has_bad_attempt and measured_on >= (select min(measured_on) from recent_loads)
),

disabled as (
    select jobs.job, jobs.config, matches.test_hash
    from {{ ref('int_skip_matches') }} as matches
    inner join (select distinct project, job, config from loads) as jobs using (project)
    where matches.list = 'disabled'
),

-- Few tests need a closer look. A branch's only failure on a commit says nothing of main.
in_trouble as materialized (
    select job, config, coalesce(present_hash, test_hash) as test_hash
    from ({{ results_of('recent_loads', 'bad_results') }}) as results
    left join moved using (test_hash)
    where not is_outage and (is_main or retries_to_pass > 0 or (is_repeated and not is_bad_report))
    union
    select * from disabled
),

troubled as materialized ({{ with_former_names('in_trouble') }}),

recent_results as materialized ({{ few_results('troubled', 'recent_loads') }}),

recent as materialized (
    select results.*, coalesce(moved.present_hash, test_hash) as present_hash
    from ({{ results_of('recent_loads', 'recent_results') }}) as results
    left join moved using (test_hash)
    where (job, config, coalesce(moved.present_hash, test_hash)) in (select * from in_trouble)
),

-- The last good commit can be older than the window, and so can a disabled test's failures.
lacking_a_pass as materialized (
    select job, config, present_hash as test_hash
    from recent
    where is_main
    group by job, config, present_hash
    having not bool_or(has_passed and not has_failed)
    union
    select * from disabled
),

with_a_past as materialized ({{ with_former_names('lacking_a_pass') }}),

older_results as materialized ({{ few_results('with_a_past', 'loads') }}),

older_loads as (select * from loads where is_main and not is_recent),

results as (
    select * from recent
    union all
    select results.*, coalesce(moved.present_hash, test_hash) as present_hash
    from ({{ results_of('older_loads', 'older_results') }}) as results
    left join moved using (test_hash)
    where (job, config, coalesce(moved.present_hash, test_hash)) in (select * from lacking_a_pass)
),

-- A pass in one leg of a matrix says nothing of a failure in another.
in_turns as (
    select results.* replace (results.present_hash as test_hash), coalesce(shared.turn, 1) as turn
    from results
    left join (
        select * from {{ ref('int_shared_results') }} semi join troubled using (test_hash)
    ) as shared using (load_hash, test_hash)
    where shared.is_outvoted is not true
),

-- A report that was uploaded twice is one attempt.
attempts as (
    select distinct
        project, job, config, test_hash, is_main, branch, commit, trial_hash, run_hash, run_name,
        run_number, turn, started_at, run_on, is_recent, is_outage, is_bad_report, wall_s,
        duration_s, message, has_skip, retries_to_pass, workflow_run_hash,
        -- Without a run id, nothing says that a later report is a retry, and not another build.
        if(run_id is null, hash(trial_hash, started_at), run_hash) as build_hash,
        has_failed and not is_outage as is_failure,
        has_passed and not has_failed as is_pass,
        is_pass and retries_to_pass > 0 and not is_outage as is_pass_on_retry
    from in_turns
),

numbered as (
    select
        *,
        row_number() over in_order as attempt_number,
        count_if(is_pass) over in_order as passes_so_far,
        count_if(is_pass) over series as pass_count
    from attempts
    window
        series as (partition by test_hash, job, config, is_main),
        -- Where nothing says which came later, the failure stands.
        in_order as (
            series order by run_number, turn, started_at, is_failure, trial_hash, duration_s
            rows unbounded preceding
        )
)

select
    * exclude (run_number),
    count(distinct if(is_failure, build_hash, null)) over (
        partition by test_hash, job, config, is_main, passes_so_far
    ) as streak_runs
from numbered
