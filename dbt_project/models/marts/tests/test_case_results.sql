{{ config(materialized='view') }}

-- A view, since storing each case's `name` would repeat most of the largest table's text.
select
    project,
    job,
    config,
    run_id,
    run_on,
    run_at,
    commit,
    test_file,
    test_class,
    test_name,
    node_id,
    outcome,
    duration_s,
    retries,
    is_superseded,
    load_id,
    case_number,
    branch,
    {{ full_name() }} as name
from {{ ref('int_test_cases') }}
