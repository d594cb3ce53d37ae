with grouped as (
    select
        run_hash,
        project,
        job,
        config,
        table_name,
        is_report,
        is_labelled,
        is_main,
        branch,
        commit,
        run_on,
        coalesce(run_id, concat_ws('-', run_on, left(commit, 12))) as run_id,
        min(committed_at) as committed_at,
        min(started_at) as started_at,
        min(arrived_at) as arrived_at,
        if(is_report, null, min(load_id)) as snapshot_load_id
    from {{ ref('int_test_loads') }}
    group by
        run_hash, project, job, config, table_name, is_report, is_labelled, is_main, branch,
        commit, run_on, run_id
),

runs as (
    select
        *,
        if(is_labelled, started_at, run_on::timestamp) as run_at,
        {{ run_order('run_id', 'arrived_at') }} as run_order
    from grouped
),

-- One id may name many runs, as `nightly` does.
reused as (
    select
        *,
        row_number() over (
            partition by project, job, config, table_name, run_id
            order by run_at, commit, run_hash
        ) as use_number,
        row_number() over (
            partition by project, job, config, table_name, run_id, run_on
            order by run_at, commit, run_hash
        ) as use_that_day,
        row_number() over (
            partition by project, job, config, table_name, run_on
            order by is_labelled, run_at, run_order, run_hash
        ) = 1 as is_first_of_day
    from runs
    where is_main
),

named as (
    select
        * exclude (use_number, use_that_day),
        run_id
        || if(use_number > 1, '@' || run_on, '')
        || if(use_that_day > 1, '#' || use_that_day, '') as run_name
    from reused
),

ordered as ({{ in_commit_order('named', ref('stg_raw__test_commits'), 'project, job, config') }})

select -- noqa: AM07
    * exclude (is_first_of_day),
    -- A day's first run gives its changes the ids that the whole day would.
    if(is_first_of_day, [run_on::varchar], []) || if(
        is_labelled or not is_first_of_day, ['run ' || run_name], []
    ) as id_names,
    count(commit) over (partition by project, job, config, run_key) > 1 as has_reruns,
    -- An old commit that is run late counts as being as old as the runs that follow it.
    min(run_on) over (
        partition by project, job, config, table_name order by run_number desc
    ) as placed_on
from ordered
union all by name
select * from runs
where not is_main
