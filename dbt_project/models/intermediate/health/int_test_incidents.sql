with attempts as (
    select
        *,
        bool_or(is_pass) over (partition by test_hash, trial_hash)
        or (is_main and passes_so_far < pass_count and streak_runs <= {{ var('blip_runs') }})
            as has_passed_since
    from {{ ref('int_test_attempts') }}
    where is_recent
),

-- A job's first name stands for its workflow, whose builds are held against each other.
builds as (
    select project, workflow_run_hash, min(job) as workflow
    from ({{ health_loads() }}) as loads
    where is_report
    group by all
),

workflows as (select project, workflow, count(*) as build_count from builds group by all),

blips as materialized (
    select
        attempts.*,
        names.test_file,
        names.test_class,
        names.test_name,
        names.node_id,
        {{ message_pattern('attempts.message', 'names.test_name') }} as pattern
    from attempts
    inner join {{ named_tests('attempts') }} as names on attempts.test_hash = names.test_hash
    where attempts.has_passed_since and (attempts.is_failure or attempts.is_pass_on_retry)
),

bursts as (
    select
        project,
        workflow_run_hash,
        pattern,
        workflow,
        build_count,
        count(distinct test_hash) as test_count
    from blips
    inner join builds using (project, workflow_run_hash)
    inner join workflows using (project, workflow)
    group by all
),

-- A large suite has a few timeouts in every build, and those are flakes.
typical_bursts as (
    select
        project,
        workflow,
        pattern,
        list(test_count order by test_count desc)[build_count // 2 + 1] as typical_count
    from bursts
    where build_count >= {{ var('incident_usual_builds') }}
    group by project, workflow, pattern, build_count
),

unusual as (
    select project, workflow_run_hash, pattern
    from bursts
    left join typical_bursts using (project, workflow, pattern)
    where
        test_count >= {{ var('incident_tests') }}
        and test_count >= {{ var('incident_factor') }} * coalesce(typical_count, 0)
),

-- An incident that outlasts a run of main is still one.
in_streaks as (
    select
        *,
        min(started_at) over (
            partition by
                test_hash, job, config, pattern,
                if(is_main and is_failure, passes_so_far::ubigint, workflow_run_hash)
        ) as streak_began_at
    from blips
    semi join unusual using (project, workflow_run_hash, pattern)
)

select
    *,
    min(streak_began_at) over (partition by project, workflow_run_hash, pattern) as began_at,
    {{ stable_id(["'incident'", 'project', 'pattern', 'began_at']) }} as incident_id
from in_streaks
