{% set job = 'project, job, config' %}

with runs as materialized (
    select
        *,
        max(if(status = 'complete', run_number, null)) over (
            partition by {{ job }} order by run_number
            rows between unbounded preceding and 1 preceding
        ) as last_whole_number
    from {{ ref('runs') }}
    where is_main
),

faults as (
    select faults.*, reports.run_key, not reports.is_replaced as stands
    from {{ ref('faults') }} as faults
    inner join {{ ref('run_reports') }} as reports on faults.load_id = reports.load_id
),

standing_faults as (
    select run_key, min((kind, place, cause))[3] as fault from faults
    where stands
    group by run_key
),

-- What a report tells of without a test, such as a file that would not load, fails a run too.
events as (
    select run_key, test_file, test_class, test_name, not bool_and(is_retried) as stands
    from {{ ref('test_failures') }}
    group by all
    union all
    select distinct run_key, '' as test_file, '' as test_class, place as test_name, stands
    from faults
    where kind = 'failed'
),

failures as (
    select
        run_key,
        stands,
        coalesce(lag(run_number) over of_test >= coalesce(last_whole_number, 0), false) as is_old,
        flaky.name is not null and not is_old
        and coalesce(lead(run_number) over of_test, 0) != run_number + 1 as is_flake
    from events
    inner join runs using (run_key)
    left join {{ ref('flaky_tests') }} as flaky using (project, test_file, test_class, test_name)
    window of_test as (
        partition by {{ job }}, test_file, test_class, test_name, stands order by run_number
    )
),

counts as (
    select
        run_key,
        count_if(stands and not is_old and not is_flake)::bigint as new_count,
        count_if(stands and is_old)::bigint as old_count,
        count_if(is_flake or not stands)::bigint as flake_count,
        bool_or(stands) as has_failed
    from failures
    group by all
),

places as (
    select {{ published_run_key('run_hash') }} as run_key, run_number as position
    from {{ ref('int_test_runs') }}
    where is_main and is_report
)

select
    runs.project,
    runs.job,
    runs.config,
    runs.run_key,
    runs.run_id,
    runs.run_on,
    runs.started_at,
    runs.commit,
    places.position,
    case
        when counts.new_count > 0 then 'newly red'
        when counts.old_count > 0 then 'still red'
        when runs.status != 'complete' or standing_faults.fault is not null then 'partial'
        when counts.flake_count > 0 then 'flaky'
        else 'green'
    end as state,
    runs.status = 'complete' and standing_faults.fault is null and counts.has_failed is not true
        as has_passed,
    coalesce(counts.new_count, 0) as new_count,
    coalesce(counts.old_count, 0) as old_count,
    coalesce(counts.flake_count, 0) as flake_count,
    line.subject,
    line.commit_number,
    coalesce(runs.commit_hash, runs.commit, runs.run_id || '@' || runs.run_on) as build,
    standing_faults.fault
from runs
inner join places on runs.run_key = places.run_key
left join counts on runs.run_key = counts.run_key
left join standing_faults on runs.run_key = standing_faults.run_key
left join {{ ref('stg_raw__test_commits') }} as known
    on runs.project = known.project and runs.commit = known.commit
left join {{ ref('stg_raw__main_commits') }} as line
    on known.project = line.project and known.commit_hash = line.commit_hash
order by runs.project, places.position
