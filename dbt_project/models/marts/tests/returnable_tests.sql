with results as (
    select
        disabled.project,
        disabled.test_key,
        results.run_on,
        results.run_at,
        results.outcome,
        hash(results.test_file, results.test_class, results.test_name) as variant,
        results.outcome in ('failed', 'error') or results.retries > 0 as is_bad,
        -- A pass on Linux says nothing of a test that is disabled on Windows. A job counts if it
        -- has skipped the test, or is named for one of its platforms.
        disabled.platforms = []
        or bool_or(results.outcome = 'skipped') over in_job
        or list_has_any(
            list_transform(disabled.platforms, lambda p: {{ platform_name('p') }}),
            list_transform(
                regexp_split_to_array(results.job || ' ' || results.config, '[^A-Za-z]+'),
                lambda p: {{ platform_name('p') }}
            )
        ) as is_where_disabled
    from {{ ref('disabled_tests') }} as disabled
    inner join {{ ref('int_disabled_matches') }} as matches using (project, test_key)
    inner join {{ ref('int_test_horizons') }} as horizons using (project)
    inner join {{ ref('test_case_results') }} as results
        on
            matches.project = results.project
            and matches.test_file = results.test_file
            and matches.test_class = results.test_class
            and matches.test_name = results.test_name
            and results.run_on >= greatest(disabled.disabled_since, horizons.health_from)
    window in_job as (partition by disabled.project, disabled.test_key, results.job, results.config)
),

ran as (
    select
        *,
        max(run_at) filter (where is_bad) over (partition by project, test_key) as last_bad_at
    from results
    where is_where_disabled and outcome != 'skipped'
),

variants as (
    select
        project,
        test_key,
        count(*) filter (where coalesce(run_at > last_bad_at, true)) as passes,
        max(run_on) as last_passed_on
    from ran
    group by project, test_key, variant
)

select
    disabled.project,
    disabled.test_class,
    disabled.test_name,
    disabled.test_key,
    disabled.issue_url,
    disabled.disabled_since,
    min(variants.passes) as passes,
    max(variants.last_passed_on) as last_passed_on
from variants
inner join {{ ref('disabled_tests') }} as disabled using (project, test_key)
group by all
having min(variants.passes) >= (select passes_to_return from {{ ref('stg_raw__settings') }})
