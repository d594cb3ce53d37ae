{{ config(materialized='incremental', incremental_predicates=on_stale_test_days('snapshot_date')) }}

select
    timings.project,
    timings.snapshot_date,
    timings.job,
    timings.config,
    timings.test_file,
    timings.duration_s,
    timings.is_carried_over,
    timings.is_aggregate,
    snapshots.run_name as snapshot_name,
    snapshots.commit
from {{ ref('int_test_file_timings') }} as timings
left join {{ ref('int_test_runs') }} as snapshots on timings.snapshot_hash = snapshots.run_hash
where {{ is_test_day_to_build('timings.snapshot_date', 'timings.project') }}
