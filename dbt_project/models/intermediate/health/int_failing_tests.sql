with attempts as (select * from {{ ref('int_test_attempts') }} where is_main),

-- What came from the last pass on, or everything if there was none.
streaks as (
    select
        test_hash,
        job,
        config,
        max(streak_runs) as failing_runs,
        any_value(commit) filter (where is_pass) as previous_commit,
        any_value(run_name) filter (where is_pass) as previous_run_id,
        arg_min_null(commit, attempt_number) filter (where is_failure) as commit,
        arg_min(run_name, attempt_number) filter (where is_failure) as run_id,
        min(started_at) filter (where is_failure) as first_failed_at,
        max(started_at) filter (where is_failure) as last_failed_at,
        arg_max(message, attempt_number) filter (where is_failure) as message,
        max(pass_count) > 0 as has_ever_passed,
        any_value(run_number) filter (where is_pass) as last_good_number,
        min(run_number) filter (where is_failure) as first_bad_number,
        max(run_number) as last_run_number,
        max(run_number) filter (where is_failure) as last_failed_number,
        arg_max(
            case when is_failure then 'failed' when has_skip then 'skipped' else 'outage' end,
            attempt_number
        ) as last_result
    from attempts
    where passes_so_far = pass_count
    group by all
    having bool_or(is_failure and is_recent)
),

named as (
    select streaks.*, names.* exclude (test_hash)
    from streaks
    inner join {{ named_tests('streaks') }} as names on streaks.test_hash = names.test_hash
),

-- The job's runs since the last failure.
absences as (
    select
        named.test_hash,
        named.job,
        named.config,
        bool_or(runs.run_number > named.last_run_number) as is_missing,
        -- A file that the repository still has has not been deleted.
        bool_or(lost.test_file is not null) as is_lost,
        count_if(unfinished.run_hash is null and runs.run_number > named.last_run_number)
        >= {{ var('mass_deleted_after_runs') }} as is_deleted,
        -- A test that has never passed in a job, and no longer runs there, was not meant for it.
        count_if(unfinished.run_hash is null and not named.has_ever_passed)
        >= {{ var('deleted_after_runs') }} as is_withdrawn,
        -- A file that cannot be imported is reported as a test, which goes once it can be.
        bool_or(
            named.test_class = '' and named.node_id is null and named.test_file like '%.py'
            and files.ran_count > 0
        ) as is_imported
    from named
    inner join {{ ref('int_test_runs') }} as runs
        on
            (named.project, named.job, named.config) = (runs.project, runs.job, runs.config)
            and named.last_failed_number < runs.run_number
            and runs.is_report
    left join {{ ref('int_unfinished_files') }} as unfinished
        on runs.run_hash = unfinished.run_hash and named.test_file = unfinished.test_file
    left join {{ ref('int_run_files') }} as files
        on runs.run_hash = files.run_hash and named.test_file = files.test_file
    left join {{ ref('int_missing_files') }} as lost
        on
            (named.project, named.job, named.config, named.test_file)
            = (lost.project, lost.job, lost.config, lost.test_file)
    group by all
),

failing as (
    select named.* replace (if(absences.is_missing, 'missing', named.last_result) as last_result)
    from named
    left join absences using (test_hash, job, config)
    where
        absences.is_lost
        or (absences.is_deleted or absences.is_withdrawn or absences.is_imported) is not true
),

-- A job that does not run on every commit finds later what another job has found already.
causes as (
    select
        own.test_hash,
        own.job,
        own.config,
        arg_min(coalesce(other.commit, other.run_id), other.first_bad_number) as cause
    from failing as own
    inner join failing as other
        on
            own.test_hash = other.test_hash
            and other.first_bad_number
            between coalesce(own.last_good_number, own.first_bad_number) and own.first_bad_number
    group by all
)

select
    failing.project,
    failing.job,
    failing.config,
    failing.test_file,
    failing.test_class,
    failing.test_name,
    failing.previous_commit,
    failing.commit,
    failing.failing_runs,
    failing.message,
    {{ owners_of_tests('failing', has_job=true) }} as owners,
    failing.has_ever_passed,
    failing.last_result,
    flaky.is_beyond_one_branch is not true or failing.failing_runs >= settings.broken_after_runs
        as is_broken,
    {{ stable_id(['failing.project', 'causes.cause']) }} as group_id,
    failing.previous_run_id,
    failing.run_id,
    failing.first_failed_at,
    failing.last_failed_at,
    {{ range_url('failing') }} as range_url,
    failing.node_id
from failing
inner join causes using (test_hash, job, config)
left join {{ ref('int_flaky_tests') }} as flaky using (project, test_file, test_class, test_name)
cross join {{ ref('stg_raw__settings') }} as settings
order by failing.project, failing.first_failed_at
