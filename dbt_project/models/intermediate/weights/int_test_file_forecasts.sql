with samples as (
    select
        project,
        job,
        config,
        test_file,
        run_hash,
        is_latest,
        sum(duration_s) filter (where will_run) as tests_s
    from {{ ref('int_recent_tests') }}
    group by all
),

-- Where a file's tests are known, its times are those of just the tests that will run.
by_tests as (
    select
        project,
        job,
        config,
        test_file,
        any_value(tests_s) filter (where is_latest) as last_s,
        max(tests_s) as peak_s
    from samples
    group by all
),

cells as (
    select
        files.project,
        files.job,
        files.config,
        files.test_file,
        files.last_seen_on,
        coalesce(files.last.run_hash = files.tests_run_hash, false) as has_tests,
        if(by_tests.last_s is null, 0, coalesce(files.last.setup_s, 0)) as setup_s,
        if(has_tests, round(coalesce(by_tests.last_s, 0) + setup_s, 6), files.last.duration_s)
            as last_time_s,
        if(
            has_tests,
            round(by_tests.peak_s + setup_s, 6),
            list_max(list_transform(files.recent, lambda sample: sample['duration_s']))
        ) as peak_time_s
    from {{ ref('int_recent_files') }} as files
    left join by_tests using (project, job, config, test_file)
)

select
    project,
    job,
    config,
    test_file,
    last_seen_on,
    last_time_s as last_s,
    setup_s,
    last_s + {{ var('weight_lean') }} * (greatest(peak_time_s, last_s) - last_s) as forecast_s
from cells
