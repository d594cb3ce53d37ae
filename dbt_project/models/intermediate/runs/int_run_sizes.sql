-- Missing tests count as deleted once the runs without them have earned this many points.
{% set to_settle = var('deleted_after_runs') ~ ' * ' ~ var('mass_deleted_after_runs') %}
{% set neighbours = var('neighbour_runs') %}

-- A run whose reports are all empty has no files, and lacks all of its neighbours' tests.
with files as (
    select
        run_hash,
        coalesce(sum(test_count), 0)::bigint as test_count,
        coalesce(sum(ran_count), 0)::bigint as ran_count,
        coalesce(sum(failed_count), 0)::bigint as failed_count,
        round(coalesce(sum(duration_s), 0), 6) as test_s,
        {{ set_hash('hash(test_file, test_count, ran_count)') }} as shape
    from (select run_hash from {{ ref('int_test_runs') }} where is_report) as runs
    left join {{ ref('int_run_files') }} using (run_hash)
    group by all
),

reports as (
    select
        run_hash,
        count(distinct names_hash) as report_count,
        bool_or(ends_in_failure) as ends_in_failure
    from {{ ref('int_run_reports') }}
    where not is_replaced
    group by all
),

runs as (
    select
        files.*,
        reports.* exclude (run_hash),
        runs.is_main,
        hash(runs.project, runs.job, runs.config, runs.is_main) as job_hash,
        row_number() over in_order as job_run,
        {{ mostly_failed('files.failed_count', 'files.ran_count') }} as mostly_failed,
        -- A skipped test is still there, unless the run has skipped nearly everything.
        runs.is_main and 2 * files.ran_count < least(
            files.test_count,
            max(files.ran_count) over (in_order rows {{ neighbours }} preceding)
        ) as is_mostly_skipped,
        if(is_mostly_skipped, files.ran_count, files.test_count) as held_count
    from {{ ref('int_test_runs') }} as runs
    inner join files using (run_hash)
    inner join reports using (run_hash)
    window in_order as (
        partition by runs.project, runs.job, runs.config, runs.is_main
        order by runs.run_number, runs.run_hash
    )
),

compared as (
    select
        *,
        arg_max(runs, (held_count, job_run)) over (in_order rows {{ neighbours }} preceding)
            as largest,
        arg_max(runs, (held_count, -job_run)) over (
            in_order rows between current row and {{ neighbours }} following
        ) as largest_later,
        lag(runs) over in_order as run_before,
        least(
            abs(held_count - lag(held_count) over in_order),
            abs(held_count - lead(held_count) over in_order)
        ) <= {{ var('partial_share') }} * held_count as is_like_a_neighbour
    from runs
    window in_order as (partition by job_hash order by job_run)
),

weighed as (
    select
        *,
        -- The first run has none before it. If it looks cut short, a later one stands in.
        coalesce(
            run_before,
            if(ends_in_failure or report_count < largest_later['report_count'], largest_later, null)
        ) as previous,
        case
            -- A smaller run with more failures, or with one at its very end, has crashed.
            when
                ran_count = 0
                or (held_count < largest['held_count'] and failed_count > largest['failed_count'])
                or (held_count < largest['held_count'] and ends_in_failure)
                or (2 * held_count <= largest_later['held_count'] and ends_in_failure)
                then 0
            -- Lost shards and selections can look like a large deletion for a while.
            when
                2 * held_count <= largest['held_count']
                or (held_count < largest['held_count'] and report_count < largest['report_count'])
                then if(is_like_a_neighbour, {{ var('deleted_after_runs') }}, 0)
            else {{ var('mass_deleted_after_runs') }}
        end as points
    from compared
),

summed as (
    select
        *,
        sum(points) over (partition by job_hash order by job_run) as points_so_far
    from weighed
),

settling as (select job_hash, job_run, points_so_far from summed where points > 0)

select
    summed.run_hash,
    summed.job_hash,
    summed.job_run,
    summed.is_main,
    summed.test_count,
    summed.ran_count,
    summed.failed_count,
    summed.held_count,
    summed.test_s,
    summed.report_count,
    summed.ends_in_failure,
    summed.mostly_failed,
    summed.is_mostly_skipped,
    summed.previous.run_hash as previous_run_hash,
    summed.shape != summed.previous.shape as has_other_tests,
    greatest(summed.largest.held_count, summed.previous.held_count) as largest_count,
    -- A run that was stopped at its first few failures has not shown that most tests fail.
    summed.mostly_failed
    and 2 * summed.failed_count > summed.ran_count + greatest(largest_count - summed.test_count, 0)
        as is_outage,
    if(summed.job_run = 1, summed.previous.report_count, summed.largest.report_count)
        as usual_report_count,
    settling.job_run as settled_at
from summed
asof left join settling
    on
        summed.job_hash = settling.job_hash
        and summed.points_so_far - summed.points + {{ to_settle }} <= settling.points_so_far
