{{ config(materialized='incremental', incremental_predicates=on_stale_test_days('snapshot_date')) }}

with loads as (
    select * from {{ ref('int_test_loads') }}
    where {{ is_test_day_to_build('run_on') }}
),

files as materialized (
    select
        files.project,
        files.run_on as measured_on,
        runs.job,
        runs.config,
        files.test_file,
        files.duration_s,
        runs.snapshot_load_id as load_id,
        files.test_count - files.untimed_count as timed_count
    from {{ ref('int_run_files') }} as files
    inner join {{ ref('int_test_runs') }} as runs on files.run_hash = runs.run_hash
    where
        runs.is_main
        and files.run_on in (select unnest([loads.run_on, loads.previous_measured_on]) from loads)
),

-- Of a day's runs, those that held the most of a file speak for it.
fullest as (
    select * from files
    where timed_count > 0
    qualify timed_count = max(timed_count) over (
        partition by project, measured_on, job, config, test_file, load_id
    )
),

summed as materialized (
    select
        project, measured_on, job, config, test_file, round(avg(duration_s), 6) as duration_s,
        load_id
    from fullest
    group by all
),

reported as (
    select * from summed
    where load_id is null and (project, measured_on) in (select project, run_on from loads)
),

cells as not materialized (
    select project, measured_on, job, config, test_file, duration_s, load_id
    from {{ ref('stg_raw__test_times') }}
    union all
    select * from summed
    where load_id is not null
),

-- Joining on the date too lets DuckDB skip the rest of history.
earlier_cells as (
    select hash(loads.load_id, cells.job, cells.config, cells.test_file, cells.duration_s) as copy
    from cells
    inner join loads
        on cells.measured_on = loads.previous_measured_on and cells.load_id = loads.previous_load_id
),

with_real_jobs as (
    select distinct cells.load_id
    from cells
    inner join loads on cells.measured_on = loads.measured_on and cells.load_id = loads.load_id
    where cells.job != 'default'
),

-- Where sources overlap, reports come first, then pytest-split's durations, then test times.
overruled as (
    select project, measured_on, job, config, test_file, bool_or(load_id is null) as is_reported
    from summed
    where load_id is null or load_id in (select loads.load_id from loads)
    group by all
)

select
    project,
    measured_on as snapshot_date,
    job,
    config,
    test_file,
    duration_s,
    false as is_carried_over,
    false as is_aggregate,
    null::ubigint as snapshot_hash
from reported
union all
select
    cells.project,
    cells.measured_on as snapshot_date,
    cells.job,
    cells.config,
    cells.test_file,
    cells.duration_s,
    hash(cells.load_id, cells.job, cells.config, cells.test_file, cells.duration_s) in (
        select earlier_cells.copy from earlier_cells
    ) as is_carried_over,
    cells.config = '' or (
        cells.job = 'default'
        and cells.load_id in (select with_real_jobs.load_id from with_real_jobs)
    ) as is_aggregate,
    loads.run_hash as snapshot_hash
from cells
inner join loads on cells.measured_on = loads.measured_on and cells.load_id = loads.load_id
left join overruled
    on
        cells.project = overruled.project
        and cells.measured_on = overruled.measured_on
        and cells.job = overruled.job
        and cells.config = overruled.config
        and cells.test_file = overruled.test_file
where
    overruled.is_reported is null
    or (loads.table_name = 'test_durations' and not overruled.is_reported)
