with runs as (
    select
        run_hash,
        any_value(project) as project,
        any_value(run_name) as run_name,
        any_value(run_at) as run_at,
        min(run_order) as run_order,
        any_value(commit) as commit,
        min(committed_at) as committed_at,
        min(load_id) as load_id
    from {{ ref('int_kernel_device_runs') }}
    group by run_hash
),

arrived as (
    select runs.* exclude (load_id), loads.arrived_at
    from runs
    inner join (
        select distinct load_id, arrived_at from {{ ref('stg_raw__kernel_loads') }}
    ) as loads
        on runs.load_id = loads.load_id
),

ordered as ({{ in_commit_order('arrived', ref('stg_raw__kernel_commits')) }})

select
    *,
    [run_name] as id_names,
    count(commit) over (partition by project, run_key) > 1 as has_reruns
from ordered
