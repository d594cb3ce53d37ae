with seen as (
    select
        days.project,
        days.test_file,
        days.test_class,
        days.test_name,
        max(days.node_id) as node_id,
        split_part(days.test_name, '[', 1) as function_name
    from {{ ref('int_test_days') }} as days
    inner join {{ ref('int_test_horizons') }} as horizons
        on days.project = horizons.project and days.run_on >= horizons.health_from
    group by days.project, days.test_file, days.test_class, days.test_name
),

placed as (
    select
        *,
        -- The node id's start, for a Python test in a class.
        nullif(left(node_id, -length(test_name) - 2), test_file) as class_id
    from seen
)

select
    project,
    test_file,
    test_class,
    test_name,
    node_id,
    if(node_id is not null and class_id is null, '', regexp_extract(test_class, '[^.:]*$'))
        as bare_class,
    list_distinct([test_name, function_name, {{ without_dtype('function_name') }}]) as spellings,
    list_distinct([node_id, split_part(node_id, '[', 1), class_id]) as addresses
from placed
