{{ config(
    materialized='incremental',
    incremental_predicates=[
        'measured_on in (select measured_on from raw.changes)',
        'load_hash in (select hash(load_id) from raw.changes)'
    ]
) }}

with cases as not materialized (
    select
        cases.*,
        coalesce(cases.file_setup_s, 0) + coalesce(cases.session_setup_s, 0) as shared_s,
        cases.case_number = loads.row_count as is_last_case
    from {{ cases_to_build() }} as cases
    inner join {{ ref('stg_raw__test_loads') }} as loads on cases.load_id = loads.load_id
)

-- Within a report, a name that repeats for each set of parameters adds up. Retries do not.
select
    measured_on,
    hash(load_id) as load_hash,
    test_hash,
    max(node_hash) as node_hash,
    -- Shared set-up falls on whichever test comes first, and is no part of that test.
    round(sum(duration_s - least(shared_s, duration_s)) filter (where not is_superseded), 9)
        as duration_s,
    sum(coalesce(file_setup_s, suite_setup_s)) as file_setup_s,
    count(*) filter (where outcome != 'skipped')::int as attempts,
    bool_or(outcome = 'skipped') as has_skip,
    bool_or(outcome = 'passed' and not is_superseded) as has_passed,
    bool_or(is_failure and not is_superseded) as has_failed,
    coalesce(max(retries) filter (where outcome = 'passed' and not is_superseded), 0)::int
        as retries_to_pass,
    bool_or(is_failure or (outcome = 'passed' and retries > 0)) as has_bad_attempt,
    bool_or(is_failure and is_last_case) as ends_in_failure,
    max(message) as message
from cases
group by all
union all
select
    measured_on,
    hash(load_id) as load_hash,
    test_hash,
    node_hash,
    duration_s,
    null as file_setup_s,
    1 as attempts,
    false as has_skip,
    true as has_passed,
    false as has_failed,
    0 as retries_to_pass,
    false as has_bad_attempt,
    false as ends_in_failure,
    null as message
from {{ durations_to_build() }} as durations
order by measured_on, load_hash
