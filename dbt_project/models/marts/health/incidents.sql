select
    project,
    incident_id,
    began_at as started_at,
    arg_min(run_id, (started_at, run_name)) as run_id,
    arg_min(run_on, (started_at, run_name)) as run_on,
    arg_min_null(commit, (started_at, run_name)) as commit,
    arg_min_null(branch, (started_at, run_name)) as branch,
    bool_or(is_main) as is_main,
    list_sort(list(distinct job || ' / ' || config)) as jobs,
    count(distinct test_hash) as test_count,
    count(distinct workflow_run_hash) as run_count,
    mode(message order by message) as message,
    list_sort(list(distinct test_file)) as test_files
from {{ ref('int_test_incidents') }}
inner join (select run_hash, run_id from {{ ref('int_test_runs') }}) as runs using (run_hash)
group by project, incident_id, began_at
order by project, began_at
