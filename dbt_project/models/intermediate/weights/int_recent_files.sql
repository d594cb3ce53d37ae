with lost as (select * from {{ ref('int_missing_files') }}),

sampled as (
    select * from ({{ file_samples('weights_from', 'first_day') }}) as files
    union all by name
    -- A file that the repository still has keeps its weight, however long ago it ran.
    select runs.*, files.test_file, files.duration_s, files.setup_s, false as is_finished
    from lost
    inner join {{ main_runs('beginning') }} as runs on lost.last_run_hash = runs.run_hash
    inner join {{ ref('int_run_files') }} as files
        on lost.last_run_hash = files.run_hash and lost.test_file = files.test_file
),

samples as (
    -- An unfinished time serves only where there is no other.
    select *, if(is_finished, run_number, -1 / run_number) as preference
    from sampled
),

cells as (
    select
        project,
        job,
        config,
        test_file,
        any_value(weights_from) as weights_from,
        max(placed_on) as last_seen_on,
        max(point_number) as last_point,
        arg_max(is_labelled, run_number) as is_labelled,
        arg_max(struct_pack(run_hash, duration_s, setup_s), preference) as last,
        arg_max(run_hash, preference) filter (where table_name != 'test_times') as tests_run_hash,
        arg_max(
            struct_pack(run_hash, duration_s), run_number, {{ var('weight_recent_measurements') }}
        ) filter (where is_finished and not is_carried_over and placed_on >= weights_from) as recent
    from samples
    group by project, job, config, test_file
),

-- A file that a run has lost is still expected.
expected as (
    select
        runs.project,
        runs.job,
        runs.config,
        unfinished.test_file,
        max(runs.placed_on) as expected_on,
        max(runs.point_number) as expected_point
    from {{ ref('int_unfinished_files') }} as unfinished
    inner join {{ ref('int_test_runs') }} as runs on unfinished.run_hash = runs.run_hash
    group by all
),

newest as (
    select * from {{ ref('int_test_runs') }}
    where is_main and is_report
    qualify run_number = max(run_number) over (partition by project, job, config)
)

select cells.* exclude (weights_from, last_point, is_labelled)
from cells
left join expected using (project, job, config, test_file)
left join newest using (project, job, config)
where
    (project, job, config, test_file) in (
        select lost.project, lost.job, lost.config, lost.test_file from lost
    )
    or (
        greatest(cells.last_seen_on, expected.expected_on) >= cells.weights_from
        -- Only a labelled run is known to be the whole job, so only its files go early.
        and (
            cells.is_labelled
            and newest.is_labelled
            and greatest(cells.last_point, expected.expected_point) < newest.point_number
            and (newest.commit is not null or cells.last_seen_on < newest.placed_on)
        ) is not true
    )
