with recursive later_runs as (
    select sizes.job_hash, sizes.job_run, runs.point_number
    from {{ ref('int_run_sizes') }} as sizes
    inner join {{ ref('int_test_runs') }} as runs on sizes.run_hash = runs.run_hash
    where runs.is_main
),

-- The new name may come a run or two late, if a shard was lost.
reaches as (
    select files.job_hash, files.test_file, max(later_runs.point_number) as reach
    from (
        select *, last_job_run + 1 + unnest(range({{ var('deleted_after_runs') }})) as job_run
        from {{ ref('int_job_files') }}
    ) as files
    inner join later_runs using (job_hash, job_run)
    group by all
),

files as materialized (
    select
        project,
        test_file,
        min(first_point) as first_point,
        max(last_point) as last_point,
        max(reach) as reach,
        max(test_count) as test_count,
        -- An unlabelled run is a whole day's, and so can have a file under both of its names.
        bool_and(is_labelled)::int as gap
    from {{ ref('int_job_files') }}
    left join reaches using (job_hash, test_file)
    group by all
),

pairs as not materialized (
    select gone.project, gone.test_file as gone_file, came.test_file as came_file
    from files as gone
    inner join files as came
        on
            gone.project = came.project
            and came.first_point between gone.last_point + gone.gap and gone.reach
            and gone.last_point < came.last_point
    where gone.reach > gone.last_point
),

tests as materialized (
    select
        files.*,
        names.test_hash,
        names.test_class,
        names.test_name,
        -- A class's name often begins with its file's, and changes with that.
        max(coalesce(
            substring(names.node_id, length(files.test_file) + 3),
            replace(names.test_class, files.test_file, '') || '::' || names.test_name
        )) as within_file
    from {{ ref('int_all_test_names') }} as names
    inner join files using (project, test_file)
    where
        (files.project, files.test_file) in (
            select pairs.project, unnest([pairs.gone_file, pairs.came_file]) as file from pairs
        )
    group by all
),

namesakes as (
    select
        gone.project,
        gone.test_hash,
        gone.test_file,
        gone.test_class,
        gone.test_name,
        gone.last_point,
        came.test_hash as next_hash,
        came.test_file as next_file,
        came.test_class as next_class,
        count(*) over same_files / least(gone.test_count, came.test_count) as share_of_smaller,
        count(*) over same_files / greatest(gone.test_count, came.test_count) as share_of_larger,
        struct_pack(
            share := least(share_of_larger, 1),
            has_same_name := parse_filename(gone.test_file) = parse_filename(came.test_file),
            likeness := jaro_similarity(gone.test_file, came.test_file)
        ) as fit
    from tests as gone
    inner join tests as came
        on
            gone.project = came.project
            and gone.within_file = came.within_file
            and came.first_point between gone.last_point + gone.gap and gone.reach
            and gone.last_point < came.last_point
    window same_files as (partition by gone.project, gone.test_file, came.test_file)
),

moves as materialized (
    select *, share_of_larger > 0.5 as is_whole_file
    from namesakes
    where share_of_smaller > 0.5
    qualify
        row_number() over (partition by test_hash order by fit desc, next_file asc) = 1
        and row_number() over (partition by next_hash order by fit desc, test_file asc) = 1
),

chains as (
    select
        project, test_hash, test_file, test_class, test_name, last_point,
        next_hash as present_hash, next_file as present_file, next_class as present_class,
        is_whole_file
    from moves
    union all
    select
        chains.project, chains.test_hash, chains.test_file, chains.test_class, chains.test_name,
        chains.last_point, moves.next_hash, moves.next_file, moves.next_class,
        chains.is_whole_file and moves.is_whole_file as is_whole_file
    from chains
    inner join moves on chains.present_hash = moves.test_hash
)

select * from chains
where present_hash not in (select moves.test_hash from moves)
