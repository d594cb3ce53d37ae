select
    project,
    suite,
    kernel,
    device,
    dtype,
    shape,
    method,
    run_id,
    run_at,
    direction,
    before_us,
    after_us,
    ratio,
    confidence,
    change_id,
    score,
    runs_after,
    calls,
    commit,
    previous_run_id,
    previous_commit,
    series_id,
    if(is_recovered, 'recovered', 'open') as state,
    round((after_us - before_us) * greatest(calls, 1), 6) as time_lost_us
from {{ ref('kernel_changes') }}
where direction = 'slower'
order by time_lost_us desc
