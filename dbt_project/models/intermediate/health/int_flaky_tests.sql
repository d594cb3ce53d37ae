{% set series = 'test_hash, job, config' %}

with attempts as (
    select
        *,
        is_pass_on_retry
        or (is_failure and bool_or(is_pass) over (partition by test_hash, trial_hash))
            as is_both_on_a_commit,
        bool_or(is_pass) over (partition by test_hash, trial_hash) as has_passed_on_commit
    from {{ ref('int_test_attempts') }}
    where
        is_recent
        and (is_pass or (is_failure and not is_bad_report))
        and hash({{ series }}, is_main, attempt_number) not in (
            select hash({{ series }}, is_main, attempt_number) from {{ ref('int_test_incidents') }}
        )
),

-- Short streaks of failures on main, between two passes.
blips as (
    select
        {{ series }},
        streak_runs + lag(streak_runs) over in_order = 2
        and passes_so_far - lag(passes_so_far) over in_order <= {{ var('close_blip_passes') }}
            as follows_closely
    from attempts
    where
        is_main
        and is_failure
        and passes_so_far between 1 and pass_count - 1
        and streak_runs <= {{ var('blip_runs') }}
    group by {{ series }}, passes_so_far, streak_runs
    window in_order as (partition by {{ series }} order by passes_so_far)
),

evidence as (
    select {{ series }}, 'flips on main' as kind, true as is_main, null as branch
    from blips
    group by {{ series }}
    having count(*) >= {{ var('flaky_blips') }} or bool_or(follows_closely)
    union
    select {{ series }}, 'on one commit' as kind, is_main, branch
    from attempts
    where is_both_on_a_commit
),

flaky_series as (
    select
        {{ series }},
        min(kind) as evidence,
        bool_or(is_main) or {{ pull_request_count('branch') }} > 1 as is_beyond_one_branch,
        bool_or(is_main) as is_on_main,
        not bool_and(is_main) as is_on_a_branch
    from evidence
    group by {{ series }}
),

-- A breakage of main is left out, and so is a branch that may really fail.
counted as (
    select
        attempts.*,
        flaky_series.evidence,
        flaky_series.is_beyond_one_branch,
        attempts.is_failure or attempts.is_pass_on_retry as is_flake,
        -- Where main has its own evidence, branches have no say in when the test is mended.
        attempts.is_main or not flaky_series.is_on_main as has_a_say,
        attempts.moment <= max(if(is_flake and has_a_say, attempts.moment, null))
            over (partition by {{ series }}) as is_up_to_last_flake
    from attempts
    inner join flaky_series using ({{ series }})
    where
        if(
            attempts.is_main,
            attempts.has_passed_on_commit
            or attempts.streak_runs <= {{ var('longest_flake_runs') }},
            attempts.has_passed_on_commit and flaky_series.is_on_a_branch
        )
),

recoveries as (
    select
        {{ series }},
        is_beyond_one_branch,
        count_if(is_main and not is_up_to_last_flake)::bigint as passes_since,
        count_if(is_flake) / sum(1 + is_pass_on_retry::int) filter (where is_up_to_last_flake)
            as past_rate
    from counted
    where has_a_say
    group by {{ series }}, is_beyond_one_branch
),

furthest as (
    select
        recoveries.test_hash,
        recoveries.passes_since,
        {{ passes_needed('recoveries.past_rate', 'settings.passes_to_release') }} as passes_needed
    from recoveries
    cross join {{ ref('stg_raw__settings') }} as settings
    qualify row_number() over (
        partition by recoveries.test_hash
        order by
            recoveries.is_beyond_one_branch desc,
            passes_needed - recoveries.passes_since desc,
            passes_needed desc
    ) = 1
),

flaky as (
    select
        test_hash,
        count(distinct if(is_flake, trial_hash, null)) as flaky_trials,
        max(run_on) filter (where is_flake) as last_flaked_on,
        min(evidence) as evidence,
        bool_or(is_beyond_one_branch) as is_beyond_one_branch,
        count_if(is_flake)::bigint as failures,
        sum(1 + is_pass_on_retry::int)::bigint as attempts,
        max(retries_to_pass)::bigint as most_retries,
        count(distinct if(is_failure, build_hash, null)) as builds_lost,
        coalesce(sum(if(is_failure, wall_s, duration_s)) filter (where is_flake), 0) as lost_s,
        arg_max(message, (started_at, message)) filter (where is_flake) as message
    from counted
    group by test_hash
),

-- A failure that no pass has followed yet may be a breakage, so its message is no flake's.
known_flakes as (
    select test_hash, list_sort(list(distinct struct_pack(job, config, message))) as flakes
    from counted
    where
        is_flake
        and has_a_say
        and is_beyond_one_branch
        and (
            is_both_on_a_commit
            or (evidence = 'flips on main' and passes_so_far between 1 and pass_count - 1)
        )
    group by test_hash
),

-- A job in which a test has had no trouble gives no attempts, but only their number.
quiet_jobs as (
    select coalesce(moves.present_hash, test_hash) as test_hash, seen.job, seen.config, seen.trials
    from {{ ref('int_seen_tests') }} as seen
    left join {{ ref('int_moved_tests') }} as moves using (test_hash)
    where test_hash in ({{ with_former_names('flaky') }})
),

trials as (
    select test_hash, sum(trials)::bigint as trials
    from (
        select test_hash, count(distinct trial_hash) as trials from attempts group by test_hash
        union all
        select test_hash, trials from quiet_jobs
        anti join {{ ref('int_job_attempts') }} using ({{ series }})
    ) as by_job
    group by test_hash
)

select
    names.project,
    names.test_file,
    names.test_class,
    names.test_name,
    flaky.flaky_trials / trials.trials as flake_rate,
    flaky.flaky_trials,
    trials.trials,
    flaky.last_flaked_on,
    flaky.evidence,
    flaky.failures,
    flaky.attempts,
    round(flaky.failures / flaky.attempts, 3) as failure_rate,
    {{ wilson('flaky.failures', 'flaky.attempts', '-') }} as failure_rate_low,
    {{ wilson('flaky.failures', 'flaky.attempts', '+') }} as failure_rate_high,
    flaky.builds_lost,
    round(flaky.lost_s / 60, 2) as minutes_lost,
    furthest.passes_since,
    furthest.passes_needed,
    flaky.is_beyond_one_branch,
    flaky.message,
    {{ owners_of_tests('names') }} as owners,
    names.node_id,
    coalesce(known_flakes.flakes, []) as flakes,
    flaky.most_retries
from flaky
inner join trials using (test_hash)
inner join furthest using (test_hash)
left join known_flakes using (test_hash)
inner join {{ named_tests('flaky') }} as names using (test_hash)
order by minutes_lost desc
