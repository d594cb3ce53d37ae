{{ config(materialized='view') }}

select
    project,
    job,
    config,
    test_file,
    started_on,
    before_s,
    after_s,
    ratio,
    time_lost_s,
    confidence,
    state,
    note,
    score,
    runs_after,
    last_good_on,
    commit,
    previous_commit,
    change_id,
    finding_id,
    series_id,
    nearby_ids,
    run_id,
    run_at,
    previous_run_id,
    range_url,
    cause,
    group_id
from {{ triaged_slowdowns(ref('int_untriaged_test_regressions')) }} as triaged
order by time_lost_s desc
