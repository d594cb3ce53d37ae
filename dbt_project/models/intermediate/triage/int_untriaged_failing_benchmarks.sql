select
    failing.*,
    {{ range_url('failing') }} as range_url,
    {{ owners_of('failing', 'suite') }} as owners,
    'open' as state,
    failing.failure_id as own_id
from {{ ref('int_failing_benchmarks') }} as failing
