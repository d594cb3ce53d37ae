{{ config(materialized='view') }}

select
    project,
    job,
    config,
    run_id,
    run_at,
    offset_s,
    scale,
    median_ratio,
    series_count,
    time_lost_s,
    confidence,
    state,
    note,
    commit,
    previous_run_id,
    previous_commit,
    finding_id,
    range_url
from {{ ref('int_test_run_shifts') }}
