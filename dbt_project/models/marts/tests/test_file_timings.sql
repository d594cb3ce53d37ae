{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="{{ delete_stale_test_days() }}"
) }}
-- depends_on: {{ ref('stg_raw__stale_days') }}

with snapshots as (
    select *
    from {{ ref('stg_raw__loads') }}
    where
        table_name = 'test_times'
        and is_current
        {% if is_incremental() -%}
            and (project, measured_on) in ({{ stale_test_days() }})
        {%- endif %}
),

cells as not materialized (
    select
        *,
        hash(job, config, test_file, duration_s) as cell_hash
    from {{ ref('stg_raw__test_times') }}
),

-- Joining on the date too lets DuckDB skip the rest of history.
earlier_cells as (
    select xor(cells.cell_hash, hash(snapshots.load_id)) as copy_hash
    from cells
    inner join snapshots
        on
            cells.measured_on = snapshots.previous_measured_on
            and cells.load_id = snapshots.previous_load_id
),

with_real_jobs as (
    select distinct cells.load_id
    from cells
    inner join snapshots
        on cells.measured_on = snapshots.measured_on and cells.load_id = snapshots.load_id
    where cells.job != 'default'
)

select
    cells.project,
    cells.measured_on as snapshot_date,
    cells.job,
    cells.config,
    cells.test_file,
    cells.duration_s,
    xor(cells.cell_hash, hash(cells.load_id)) in (
        select earlier_cells.copy_hash from earlier_cells
    ) as is_carried_over,
    cells.config = '' or (
        cells.job = 'default'
        and cells.load_id in (select with_real_jobs.load_id from with_real_jobs)
    ) as is_aggregate
from cells
inner join snapshots
    on cells.measured_on = snapshots.measured_on and cells.load_id = snapshots.load_id
