select
    listed.project,
    listed.repo,
    listed.op,
    listed.op_file,
    listed.file,
    listed.op_names,
    listed.is_marked_skip,
    listed.is_collected
from {{ ref('stg_raw__operators') }} as listed
inner join {{ ref('stg_raw__loads') }} as loads on listed.load_id = loads.load_id
where loads.is_latest
