select
    * exclude (is_recovered),
    if(is_recovered, 'recovered', 'open') as state,
    round((after_us - before_us) * greatest(calls, 1), 6) as time_lost_us
from {{ ref('kernel_changes') }}
where direction = 'slower'
order by time_lost_us desc
