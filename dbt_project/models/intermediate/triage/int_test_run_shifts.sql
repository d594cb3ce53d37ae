{{ config(materialized='view') }}

-- A shift that was acknowledged by its day keeps that id.
with by_day as (
    select
        shifts.*,
        (
            select min(acks.id) from {{ ref('stg_raw__acknowledgements') }} as acks
            where
                list_contains(shifts.day_ids, acks.id) and shifts.run_at <= acks.day_acknowledged_at
        ) as day_id
    from {{ ref('int_untriaged_test_run_shifts') }} as shifts
),

named as (
    select
        * replace (coalesce(day_id, finding_id) as finding_id, coalesce(day_id, own_id) as own_id)
    from by_day
)

select * from {{ triaged('named') }} as triaged
