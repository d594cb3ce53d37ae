select
    listed.project,
    listed.test_class,
    listed.test_name,
    listed.duration_s,
    listed.test_module,
    listed.test_key,
    listed.measured_on as snapshot_date
from {{ ref('stg_raw__slow_tests') }} as listed
inner join {{ ref('stg_raw__loads') }} as loads on listed.load_id = loads.load_id
where loads.is_latest
