with ranked as (
    select
        *,
        snapshot_scope is null or row_number() over (
            partition by table_name, snapshot_scope, measured_on
            order by arrived_at desc, load_id desc
        ) = 1 as is_current,
        -- The shards of one run count together, even if midnight fell between them.
        coalesce(
            min(measured_on) filter (where run_id is not null) over (
                partition by table_name, project, run_id
                order by measured_on range between interval 1 day preceding and current row
            ),
            measured_on
        ) as run_on
    from {{ source('raw', 'loads') }}
)

select
    *,
    case when is_current and snapshot_scope is not null then lag(load_id) over snapshots end
        as previous_load_id,
    case when is_current and snapshot_scope is not null then lag(measured_on) over snapshots end
        as previous_measured_on,
    is_current and lead(load_id) over snapshots is null as is_latest
from ranked
window snapshots as (partition by table_name, snapshot_scope, is_current order by measured_on)
