with recent as (
    select distinct test_hash, node_hash from {{ ref('int_seen_tests') }}
    where is_on_main
),

seen as (
    select
        project,
        test_hash,
        test_file,
        test_class,
        test_name,
        max(node_id) as node_id,
        split_part(test_name, '[', 1) as function_name
    from {{ ref('int_all_test_names') }}
    semi join recent using (test_hash, node_hash)
    group by project, test_hash, test_file, test_class, test_name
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
    test_hash,
    test_file,
    test_class,
    test_name,
    node_id,
    if(node_id is not null and class_id is null, '', regexp_extract(test_class, '[^.:]*$'))
        as bare_class,
    list_distinct([test_name, function_name, {{ without_dtype('function_name') }}]) as spellings,
    list_distinct([node_id, split_part(node_id, '[', 1), class_id]) as addresses
from placed
