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

classed as (
    select
        *,
        -- The first run has none before it. If it looks cut short, a later one stands in.
        coalesce(
            run_before,
            if(ends_in_failure or report_count < largest_later['report_count'], largest_later, null)
        ) as previous,
        -- How far the run can be trusted to show that the tests it lacks are deleted.
        case
            -- A smaller run with more failures, or with one at its very end, has crashed.
            when
                ran_count = 0
                or (held_count < largest['held_count'] and failed_count > largest['failed_count'])
                or (held_count < largest['held_count'] and ends_in_failure)
                or (2 * held_count <= largest_later['held_count'] and ends_in_failure)
                then 'unsound'
            -- Lost shards and selections can look like a large deletion for a while.
            when
                2 * held_count <= largest['held_count']
                or (held_count < largest['held_count'] and report_count < largest['report_count'])
                then if(is_like_a_neighbour, 'much smaller', 'unsound')
            else 'sound'
        end as soundness
    from compared
),

-- Tests are deleted once the runs without them have reached a limit. Runs of both kinds add up,
-- each as a share of its own limit.
counted as (
    select
        *,
        count_if(soundness = 'sound') over in_order / {{ var('deleted_after_runs') }}
        + count_if(soundness = 'much smaller') over in_order / {{ var('mass_deleted_after_runs') }}
            as limits_reached
    from classed
    window in_order as (partition by job_hash order by job_run)
),

sizes as (
    select
        *,
        -- A whole limit from this run on, less what rounding may take from a sum of shares.
        lag(limits_reached, 1, 0) over (partition by job_hash order by job_run) + 1 - 1e-9
            as deadline
    from counted
),

settling as (select job_hash, job_run, limits_reached from counted where soundness != 'unsound')

select
    sizes.run_hash,
    sizes.job_hash,
    sizes.job_run,
    sizes.is_main,
    sizes.test_count,
    sizes.ran_count,
    sizes.failed_count,
    sizes.held_count,
    sizes.test_s,
    sizes.report_count,
    sizes.ends_in_failure,
    sizes.mostly_failed,
    sizes.is_mostly_skipped,
    sizes.previous.run_hash as previous_run_hash,
    sizes.shape != sizes.previous.shape as has_other_tests,
    greatest(sizes.largest.held_count, sizes.previous.held_count) as largest_count,
    -- A run that was stopped at its first few failures has not shown that most tests fail.
    sizes.mostly_failed
    and 2 * sizes.failed_count > sizes.ran_count + greatest(largest_count - sizes.test_count, 0)
        as is_outage,
    if(sizes.job_run = 1, sizes.previous.report_count, sizes.largest.report_count)
        as usual_report_count,
    settling.job_run as settled_at
from sizes
asof left join settling
    on sizes.job_hash = settling.job_hash and sizes.deadline <= settling.limits_reached
