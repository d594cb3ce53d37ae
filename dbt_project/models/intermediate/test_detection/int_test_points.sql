{{ config(incremental_predicates=of_stale_series('test')) }}

with series as (select * from {{ stale_series(ref('int_test_series')) }} as stale),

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
        greatest(median(value), list_median(arg_max(value, run_number, {{ var('level_runs') }})))
            as level,
        least(level / (1 + min_change), level - min_delta) as faster_below
    from recent
    inner join series using (series_id)
    group by series_id, min_change, min_delta
    having faster_below > 0
),

could_be_slower as (select * from names semi join levels using (series_id)),

were_faster as (
    select series_id
    from ({{ test_samples('could_be_slower', is_older=true) }}) as older
    inner join levels using (series_id)
    group by series_id
    having
        arg_min(value < faster_below, run_number)
        or min(run_at::date) filter (where value < faster_below)
        < max(run_at::date) filter (where value < faster_below)
),

-- As many other files go with them, to show whether a whole run moved.
kept_whole as (
    select series_id
    from (
        select *, series_id in (select were_faster.series_id from were_faster) as was_faster
        from series
    ) as marked
    window cohort as (partition by cohort_id)
    qualify was_faster or (
        test_hash is null
        and bool_or(was_faster) over cohort
        and row_number() over (partition by cohort_id, was_faster, test_hash order by series_id)
        <= greatest(count_if(was_faster) over cohort, {{ var('witness_files') }})
    )
),

with_a_past as (select * from names semi join kept_whole using (series_id)),

all_samples as materialized (
    select * from recent
    union all
    select * from ({{ test_samples('with_a_past', is_older=true) }}) as older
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
