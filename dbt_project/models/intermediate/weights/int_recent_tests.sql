with samples as (
    select
        project,
        job,
        config,
        test_file,
        tests_run_hash,
        unnest(list_distinct(
            list_concat([tests_run_hash], list_transform(recent, lambda s: s['run_hash']))
        )) as run_hash
    from {{ ref('int_recent_files') }}
    where tests_run_hash is not null
),

times as materialized (
    select
        samples.project,
        samples.job,
        samples.config,
        samples.test_file,
        samples.run_hash,
        samples.run_hash = samples.tests_run_hash as is_latest,
        tests.test_hash,
        tests.node_hash,
        tests.is_skipped,
        coalesce(tests.duration_s, 0) as duration_s
    from ({{ tests_of_runs('samples') }}) as tests
    inner join samples using (run_hash, test_file)
),

-- A job that has run a test after the day on which it was disabled does not apply the list.
newly_disabled as (
    select times.job, times.config, times.test_hash
    from times
    inner join {{ ref('int_skip_matches') }} as matches using (project, test_hash)
    inner join {{ ref('int_test_runs') }} as runs using (run_hash)
    where
        times.is_latest
        and matches.list = 'disabled'
        and runs.run_on <= matches.first_listed_on
        and {{ is_disabled_in('matches.platforms', 'times.job', 'times.config') }}
),

-- A test that its file's last whole run lacks has been renamed or deleted. One that is reported as
-- skipped may have run all the same: an expected failure has, and so has a test with subtests.
present as (
    select
        job,
        config,
        test_hash,
        is_skipped,
        (not is_skipped or duration_s > {{ var('longest_skip_s') }})
        and (job, config, test_hash) not in (select * from newly_disabled) as will_run
    from times
    where is_latest
)

select
    times.* exclude (is_skipped),
    present.will_run and (times.is_skipped or not present.is_skipped) as will_run
from times
inner join present using (job, config, test_hash)
