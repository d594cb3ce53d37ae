with listed as (
    select entries.*
    from {{ ref('stg_raw__slow_tests') }} as entries
    inner join {{ ref('stg_raw__loads') }} as loads on entries.load_id = loads.load_id
    where loads.is_latest
),

-- A time between the two thresholds changes nothing: the last one outside them decides.
verdicts as (
    select
        days.project,
        days.test_file,
        days.test_class,
        days.test_name,
        arg_max(days.duration_s, days.run_on) as duration_s,
        max(days.run_on) as run_on,
        arg_max(days.duration_s > settings.slow_over_s, days.run_on) filter (
            where days.duration_s not between
            settings.slow_over_s * settings.slow_release and settings.slow_over_s
        ) as is_slow
    from {{ ref('int_test_days') }} as days
    cross join {{ ref('stg_raw__settings') }} as settings
    where
        not days.is_skipped
        and days.test_name in (
            select ever.test_name from {{ ref('int_test_days') }} as ever
            where ever.duration_s > (select slow_over_s from {{ ref('stg_raw__settings') }})
        )
    group by days.project, days.job, days.config, days.test_file, days.test_class, days.test_name
),

matches as ({{ match_entries('listed') }}),

unlisted as (
    select *
    from {{ ref('int_known_tests') }}
    anti join matches using (project, test_file, test_class, test_name)
),

derived as (
    select
        unlisted.project,
        unlisted.test_class,
        unlisted.test_name,
        verdicts.duration_s,
        verdicts.run_on,
        if(
            unlisted.bare_class = '',
            unlisted.test_file,
            coalesce(nullif(regexp_extract(unlisted.test_class, '^(.*)\.', 1), ''), '__main__')
        ) as test_module,
        if(
            unlisted.bare_class = '',
            unlisted.test_file || '::' || unlisted.test_name,
            unlisted.test_name || ' (' || test_module || '.' || unlisted.bare_class || ')'
        ) as test_key
    from verdicts
    inner join unlisted using (project, test_file, test_class, test_name)
    where verdicts.is_slow
    qualify row_number() over (
        partition by unlisted.project, test_key
        order by verdicts.duration_s desc, verdicts.run_on desc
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
    measured_on as snapshot_date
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
    run_on as snapshot_date
from derived
anti join listed using (project, test_key)
