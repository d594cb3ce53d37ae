{{ config(materialized='view') }}

select
    project,
    job,
    config,
    test_file,
    test_class,
    test_name,
    previous_commit,
    commit,
    before_s,
    after_s,
    ratio,
    time_lost_s,
    confidence,
    state,
    note,
    started_on,
    run_id,
    run_at,
    previous_run_id,
    range_url,
    name,
    change_id,
    file_change_id,
    finding_id,
    series_id,
    nearby_ids,
    group_id
from {{ triaged_slowdowns(ref('int_untriaged_test_case_regressions')) }} as triaged
order by time_lost_s desc
