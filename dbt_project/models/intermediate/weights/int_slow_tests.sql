{{ config(materialized='ephemeral') }}

with listed as (select * from {{ ref('stg_raw__slow_tests') }} where is_latest),

ever_slow as (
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
all_verdicts as (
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
),

-- Labelled runs show which tests are gone. Others stay on the list until they age out.
verdicts as (
    select * from all_verdicts
    where
        not is_labelled
        or (job, config, test_hash) in (
            select recent.job, recent.config, recent.test_hash
            from {{ ref('int_recent_tests') }} as recent
        )
),

unlisted as (
    select * from {{ ref('int_known_tests') }}
    where
        test_hash not in (
            select matches.test_hash from {{ ref('int_skip_matches') }} as matches
            where matches.list = 'slow'
        )
),

others as (select *, unnest(spellings) as spelling from unlisted),

-- What PyTorch's looser matching would skip along with a slow test.
namesakes as (
    select unlisted.test_hash
    from unlisted
    semi join (select * from verdicts where is_slow) as slow using (test_hash)
    inner join others
        on unlisted.project = others.project and unlisted.test_name = others.spelling
    where
        starts_with(others.bare_class, unlisted.bare_class)
        and others.test_hash not in (select verdicts.test_hash from verdicts where verdicts.is_slow)
),

derived as (
    select
        unlisted.project,
        unlisted.test_file,
        unlisted.test_class,
        unlisted.test_name,
        verdicts.duration_s,
        verdicts.run_on,
        if(
            unlisted.bare_class = '',
            unlisted.test_file,
            coalesce(nullif(regexp_extract(unlisted.test_class, '^(.*)\.', 1), ''), '__main__')
        ) as test_module,
        unlisted.test_name || ' (' || test_module || '.' || nullif(unlisted.bare_class, '') || ')'
            as unittest_key,
        coalesce(unlisted.node_id, unittest_key, unlisted.test_file || '::' || unlisted.test_name)
            as test_key,
        unlisted.test_hash in (select namesakes.test_hash from namesakes) as has_quicker_namesake
    from verdicts
    inner join unlisted using (test_hash)
    where verdicts.is_slow
    qualify row_number() over (
        partition by unlisted.project, test_key
        order by verdicts.duration_s desc, verdicts.run_on desc, unlisted.test_class asc
    ) = 1
)

select
    project,
    test_class,
    test_name,
    duration_s,
    test_module,
    test_key,
    'list' as source,
    measured_on as snapshot_date,
    false as is_failing,
    false as has_quicker_namesake
from listed
union all
select
    project,
    test_class,
    test_name,
    duration_s,
    test_module,
    test_key,
    'results' as source,
    run_on as snapshot_date,
    (project, test_file, test_class, test_name) in (
        select failing.project, failing.test_file, failing.test_class, failing.test_name
        from {{ ref('int_failing_tests') }} as failing
    ) as is_failing,
    has_quicker_namesake
from derived
anti join listed using (project, test_key)
