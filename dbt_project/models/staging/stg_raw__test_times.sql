select
    times.load_id,
    times.project,
    times.measured_on,
    times.job,
    times.config,
    times.test_file,
    times.duration_s
from {{ source('raw', 'test_times') }} as times
inner join {{ loads_of('test_times') }} as loads on times.load_id = loads.load_id
where loads.is_current
