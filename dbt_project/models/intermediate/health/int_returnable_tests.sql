{{ config(materialized='ephemeral') }}

with matches as (select * from {{ ref('int_skip_matches') }} where list = 'disabled'),

attempts as (
    select
        attempts.*,
        disabled.test_key,
        attempts.is_recent and attempts.run_on >= disabled.disabled_since as is_since_disabled,
        attempts.is_failure or attempts.is_pass_on_retry as is_bad,
        -- A pass on Linux says nothing of a test that is disabled on Windows. A job counts if it
        -- has skipped the test, or is named for one of its platforms.
        bool_or(attempts.has_skip and is_since_disabled) over in_job
        or {{ is_disabled_in('disabled.platforms', 'attempts.job', 'attempts.config') }}
            as is_where_disabled
    from {{ ref('int_disabled_tests') }} as disabled
    inner join matches using (project, test_key)
    inner join {{ ref('int_test_attempts') }} as attempts on matches.test_hash = attempts.test_hash
    where attempts.is_main
    window in_job as (
        partition by disabled.project, disabled.test_key, attempts.job, attempts.config
    )
),

ran as (
    select
        *,
        coalesce(
            moment <= max(if(is_bad, moment, null)) over (partition by project, test_key),
            false
        ) as is_up_to_last_failure
    from attempts
    where is_where_disabled and (is_pass or is_failure)
),

variants as (
    select
        project,
        test_key,
        count_if(is_since_disabled and not is_up_to_last_failure)::bigint as passes,
        max(run_on) as last_passed_on,
        -- One long streak is a breakage, and a test that fails every time does not pass by luck.
        if(
            bool_or(is_pass_on_retry or (is_failure and streak_runs <= {{ var('blip_runs') }})),
            count_if(is_bad) / sum(1 + is_pass_on_retry::int) filter (where is_up_to_last_failure),
            null
        ) as past_rate
    from ran
    group by project, test_key, test_hash
    having bool_or(is_since_disabled)
),

files as (
    select matches.project, matches.test_key, min(names.test_file) as test_file
    from matches
    inner join {{ ref('int_all_test_names') }} as names on matches.test_hash = names.test_hash
    group by all
),

entries as (
    select
        variants.project,
        variants.test_key,
        min(variants.passes) as passes,
        max(variants.last_passed_on) as last_passed_on,
        max({{ passes_needed('variants.past_rate', 'settings.passes_to_return') }}) as passes_needed
    from variants
    cross join {{ ref('stg_raw__settings') }} as settings
    group by all
)

select
    disabled.project,
    disabled.test_class,
    disabled.test_name,
    disabled.test_key,
    disabled.issue_url,
    disabled.disabled_since,
    entries.passes,
    entries.last_passed_on,
    entries.passes_needed,
    {{ owners_of_tests('files') }} as owners
from entries
inner join {{ ref('int_disabled_tests') }} as disabled using (project, test_key)
inner join files using (project, test_key)
where entries.passes >= entries.passes_needed
