{{ config(materialized='incremental', incremental_predicates=of_stale_series('test')) }}

with series as (select * from {{ series_to_build(ref('int_test_series')) }} as stale),

names as materialized (
    select series_id, project, job, config, test_file, test_hash, false as is_former from series
    union all
    select
        series_id, project, job, config,
        former['test_file'] as test_file, former['test_hash'] as test_hash, true as is_former
    from (select *, unnest(formers) as former from series) as moved
),

recent as materialized ({{ test_samples('names') }}),

-- A regression is open for as long as it lasts, so a series that was once faster keeps its past.
levels as materialized (
    select
        series_id,
        min_change,
        greatest(median(value), list_median(arg_max(value, run_number, {{ var('level_runs') }})))
            as level,
        least(level / (1 + min_change), level - min_delta) as faster_below,
        least(level / (1 + large_change), faster_below) as far_faster_below
    from recent
    inner join series using (series_id)
    group by series_id, min_change, large_change, min_delta
    having faster_below > 0
),

could_be_slower as (select * from names semi join levels using (series_id)),

weeks as (
    select
        series_id,
        min_change,
        max(run_number) as last_number,
        count(*) as run_count,
        avg(value) as mean,
        mean < faster_below or bool_or(value < far_faster_below) as is_faster
    from ({{ test_samples('could_be_slower', older_from='beginning') }}) as older
    inner join levels using (series_id)
    group by series_id, min_change, faster_below, epoch(run_at)::bigint // (7 * 86400)
),

-- All that it did before it last stayed at its fastest has been undone since.
were_faster as (
    select
        series_id,
        coalesce(max(last_number) filter (where is_at_fastest), min(last_number)) as fastest_number
    from (
        select
            *,
            run_count >= {{ var('confirm_runs') }}
            and mean <= min(mean) over (partition by series_id) * (1 + min_change) as is_at_fastest
        from weeks
        where is_faster
    ) as faster
    group by all
),

starts as (
    select
        were_faster.series_id,
        runs.placed_on - settings.history_days as first_day
    from were_faster
    inner join series using (series_id)
    inner join {{ ref('int_test_runs') }} as runs
        on series.project = runs.project and were_faster.fastest_number = runs.run_number
    cross join {{ ref('stg_raw__settings') }} as settings
),

-- Other files go with them, so that a few slow ones do not pass for a whole run that moved.
reaches as (
    select series_id, coalesce(first_day, min(first_day) over cohort) as reach
    from series
    left join starts using (series_id)
    window cohort as (partition by cohort_id)
    qualify first_day is not null or (
        test_hash is null
        and reach is not null
        and row_number() over (partition by cohort_id, first_day, test_hash order by series_id)
        <= greatest(count(first_day) over cohort / 2, {{ var('witness_files') }})
    )
),

with_a_past as (select * from names semi join reaches using (series_id)),

-- If this too read from the beginning, DuckDB would share the read, and spill all history to disk.
all_samples as materialized (
    select * from recent
    union all
    select older.*
    from ({{ test_samples('with_a_past', older_from='(select min(reach) from reaches)') }}) as older
    inner join reaches on older.series_id = reaches.series_id and older.placed_on >= reaches.reach
),

-- A day's unlabelled reports can have a file under two of its names.
of_moved as (
    select * from all_samples
    semi join (select series_id from names where is_former) as moved using (series_id)
    qualify row_number() over (partition by series_id, run_hash order by is_former, value) = 1
),

samples as materialized (
    select * from all_samples
    anti join (select series_id from names where is_former) as moved using (series_id)
    union all
    select * from of_moved
)

{{ series_points('samples') }}
