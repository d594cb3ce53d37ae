select
    project,
    load_id,
    file_name,
    origin,
    format,
    case
        when bool_or(is_replaced) then 'replaced'
        when bool_and(is_current) then 'loaded'
        else 'branch'
    end as status,
    measured_on,
    arrived_at,
    max(row_count) as row_count,
    nullif(array_to_string(any_value(warnings), '; '), '') as message,
    max(attempt) as stated_attempt
from {{ ref('stg_raw__loads') }}
group by all
union all
select
    project,
    refusal_id as load_id,
    file_name,
    origin,
    format,
    'refused' as status,
    null as measured_on,
    refused_at as arrived_at,
    null as row_count,
    reason as message,
    null as stated_attempt
from {{ ref('stg_raw__refusals') }}
order by arrived_at
