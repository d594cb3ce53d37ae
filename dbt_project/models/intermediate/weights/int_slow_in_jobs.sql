with ever_slow as (
    select distinct test_hash from {{ ref('int_test_results') }}
    where duration_s > (select slow_over_s from {{ ref('stg_raw__settings') }})
),

runs as (
    select
        *,
        -- On one day, reports come before pytest-split's durations.
        (placed_on, is_report, run_number) as precedence
    from {{ ref('int_test_runs') }}
    where is_main
),

times as ({{ tests_of_runs('runs', 'ever_slow') }}),

-- A failure may have hung or stopped early, and one slow pass may be the machine's doing.
levels as (
    select
        runs.job,
        runs.config,
        runs.precedence,
        runs.placed_on,
        runs.is_labelled,
        times.test_hash,
        quantile_disc(times.duration_s, 0.5) over (
            partition by runs.job, runs.config, times.test_hash
            order by runs.precedence
            rows {{ var('slow_earlier_passes') }} preceding
        ) as duration_s
    from times
    inner join runs on times.run_hash = runs.run_hash
    where not times.is_skipped and not times.has_failed and times.duration_s is not null
),

-- A level between the two thresholds changes nothing: the last one outside them decides.
verdicts as (
    select
        levels.job,
        levels.config,
        levels.test_hash,
        arg_max(levels.duration_s, levels.precedence) as duration_s,
        max(levels.placed_on) as run_on,
        arg_max(levels.is_labelled, levels.precedence) as is_labelled,
        arg_max(levels.duration_s > settings.slow_over_s, levels.precedence) filter (
            where levels.duration_s not between settings.slow_until_s and settings.slow_over_s
        ) as is_slow
    from levels
    cross join {{ ref('stg_raw__settings') }} as settings
    group by all
)

select test_hash, duration_s, run_on from verdicts
where
    is_slow
    -- Labelled runs show which tests are gone. Others stay on the list until they age out.
    and (
        not is_labelled
        or (job, config, test_hash) in (
            select recent.job, recent.config, recent.test_hash
            from {{ ref('int_recent_tests') }} as recent
        )
    )
