{{ config(
    materialized='incremental',
    incremental_predicates=['load_id in (select load_id from raw.changes)']
) }}

select
    load_id,
    case_number,
    test_hash,
    test_file,
    test_class,
    test_name,
    node_id,
    message,
    details,
    retries,
    is_superseded or not is_failure as is_retried_in_report,
    coalesce(has_file_gone_on, false) as has_file_gone_on
from {{ cases_to_build() }}
where is_failure or (outcome = 'passed' and retries > 0 and not is_superseded)
