select
    operators.load_id,
    operators.project,
    operators.measured_on,
    operators.repo,
    operators.op,
    operators.op_file,
    operators.file,
    operators.op_names,
    operators.is_marked_skip,
    operators.is_collected,
    loads.is_latest
from {{ source('raw', 'operators') }} as operators
inner join {{ loads_of('operators') }} as loads on operators.load_id = loads.load_id
where loads.is_current
