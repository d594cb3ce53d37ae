with runs as (select * from {{ ref('int_run_sizes') }} where is_main),

files as not materialized (
    select
        files.*,
        runs.job_hash,
        runs.job_run,
        runs.mostly_failed,
        if(runs.is_mostly_skipped, files.ran_count, files.test_count) as held_count
    from {{ ref('int_run_files') }} as files
    inner join runs on files.run_hash = runs.run_hash
),

changed_files as (
    select * from files
    where run_hash in (select runs.run_hash from runs where runs.has_other_tests)
),

-- Each time that a file has fewer tests than in the run before, or is not there at all.
drops as materialized (
    select
        runs.job_hash,
        runs.job_run as dropped_at,
        runs.settled_at,
        earlier.test_file,
        earlier.held_count as usual_count,
        earlier.duration_s as usual_s,
        if(later.run_hash is null, earlier.names_hash, null) as missing_names_hash
    from runs
    inner join files as earlier on runs.previous_run_hash = earlier.run_hash
    left join changed_files as later
        on runs.run_hash = later.run_hash and earlier.test_file = later.test_file
    where runs.has_other_tests and coalesce(later.held_count, 0) < earlier.held_count
),

-- A file that goes just as a new one with the same tests comes has moved.
new_files as (
    select job_hash, min(job_run) as dropped_at, arg_min(names_hash, job_run) as missing_names_hash
    from files
    where
        test_file in (
            select alike.test_file from files as alike
            where alike.names_hash in (select drops.missing_names_hash from drops)
        )
    group by job_hash, test_file
),

-- A drop stands if the file has not grown back by the time that the job's runs have settled.
stretches as (
    select
        runs.run_hash,
        drops.test_file,
        drops.usual_s,
        coalesce(files.held_count, 0) as held_count,
        coalesce(files.duration_s, 0) as duration_s,
        least(
            drops.usual_count,
            if(
                drops.settled_at is null,
                null,
                max(coalesce(files.held_count, 0)) over until_settled
            )
        ) as expected_count
    from drops
    anti join new_files using (job_hash, dropped_at, missing_names_hash)
    inner join runs
        on
            drops.job_hash = runs.job_hash
            and runs.job_run between drops.dropped_at and coalesce(drops.settled_at, runs.job_run)
    left join files on runs.run_hash = files.run_hash and drops.test_file = files.test_file
    window until_settled as (
        partition by drops.job_hash, drops.test_file, drops.dropped_at order by runs.job_run desc
    )
),

short as materialized (
    select
        run_hash,
        test_file,
        max(expected_count - held_count) as missing_count,
        greatest(max(usual_s - duration_s), 0) as missing_s
    from stretches
    where held_count < expected_count
    group by all
),

whole as not materialized (
    select
        job_hash,
        hash(test_file) as file_hash,
        job_run,
        run_hash,
        test_file,
        duration_s,
        held_count,
        failed_count + untimed_count as doubtful_count
    from files
    anti join short using (run_hash, test_file)
),

doubtful as materialized (select * from whole where doubtful_count > 0),

clean as materialized (
    select job_hash, file_hash, job_run, duration_s, held_count
    from whole
    semi join doubtful using (job_hash, file_hash)
    where doubtful_count = 0
),

first_clean as (
    select job_hash, file_hash, arg_min(clean, job_run) as sample from clean group by all
),

-- A failure often comes early. Its fix must not look like a regression.
stopped_early as (
    select doubtful.run_hash, doubtful.test_file
    from doubtful
    inner join first_clean using (job_hash, file_hash)
    asof left join clean
        on
            doubtful.job_hash = clean.job_hash
            and doubtful.file_hash = clean.file_hash
            and doubtful.job_run > clean.job_run
    where
        doubtful.duration_s < {{ var('stopped_early_share') }}
        * coalesce(clean.duration_s, first_clean.sample.duration_s)
        and (
            doubtful.held_count >= coalesce(clean.held_count, 0)
            or doubtful.doubtful_count = doubtful.held_count
        )
)

select run_hash, test_file, max(missing_count) as missing_count, max(missing_s) as missing_s
from (
    select * from short
    union all by name
    select * from stopped_early
    union all by name
    select run_hash, test_file from files
    where mostly_failed
) as reasons
group by all
