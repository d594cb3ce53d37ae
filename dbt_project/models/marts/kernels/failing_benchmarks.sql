select
    failing.* exclude (failure_id),
    {{ range_url('failing') }} as range_url,
    {{ owners_of('failing', 'suite') }} as owners,
    if(acks.id is null, 'open', 'acknowledged') as state,
    acks.note,
    failing.failure_id
from {{ ref('int_failing_benchmarks') }} as failing
left join {{ ref('stg_raw__acknowledgements') }} as acks on failing.failure_id = acks.id
order by failing.project asc, failing.first_failed_at desc, failing.suite asc, failing.kernel asc
