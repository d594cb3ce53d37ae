{{ config(materialized='ephemeral') }}

select
    attempts.*,
    runs.run_number,
    -- Undated reports of one day all start at midnight.
    struct_pack(attempts.started_at, run_number := coalesce(runs.run_number, 0), attempts.turn)
        as moment
from {{ ref('int_job_attempts') }} as attempts
inner join {{ ref('int_test_runs') }} as runs on attempts.run_hash = runs.run_hash
