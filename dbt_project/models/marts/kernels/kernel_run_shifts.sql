{{ config(materialized='view') }}

select
    project,
    device,
    run_id,
    run_at,
    offset_us,
    scale,
    median_ratio,
    series_count,
    time_lost_us,
    confidence,
    state,
    note,
    commit,
    previous_run_id,
    previous_commit,
    finding_id,
    range_url,
    group_id
from {{ triaged(ref('int_untriaged_kernel_run_shifts')) }} as triaged
