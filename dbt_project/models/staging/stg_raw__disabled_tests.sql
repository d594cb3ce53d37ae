select
    entries.load_id,
    entries.project,
    entries.measured_on,
    entries.test_key,
    entries.test_module,
    entries.test_class,
    entries.test_name,
    entries.issue_number,
    entries.issue_url,
    entries.platforms,
    loads.is_latest
from {{ source('raw', 'disabled_tests') }} as entries
inner join {{ ref('stg_raw__disabled_lists') }} as loads on entries.load_id = loads.load_id
