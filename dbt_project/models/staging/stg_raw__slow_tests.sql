select
    entries.load_id,
    entries.project,
    entries.measured_on,
    entries.test_key,
    entries.test_module,
    entries.test_class,
    entries.test_name,
    entries.duration_s,
    loads.is_latest
from {{ source('raw', 'slow_tests') }} as entries
inner join {{ loads_of('slow_tests') }} as loads on entries.load_id = loads.load_id
where loads.is_current
