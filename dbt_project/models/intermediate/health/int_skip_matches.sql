-- An entry skips a test by PyTorch's rule or by node id. pytest-laptime applies the same rules.
with entries as (select * from {{ ref('int_skip_entries') }}),

by_name as (
    select project, test_hash, bare_class, unnest(spellings) as spelling
    from {{ ref('int_known_tests') }}
),

by_node_id as (
    select project, test_hash, unnest(addresses) as address
    from {{ ref('int_known_tests') }}
)

select entries.project, entries.list, entries.test_key, by_name.test_hash
from entries
inner join by_name on entries.project = by_name.project and entries.test_name = by_name.spelling
where
    starts_with(by_name.bare_class, entries.test_class)
    and not starts_with(entries.test_key, entries.test_module || '::')
union
select entries.project, entries.list, entries.test_key, by_node_id.test_hash
from entries
inner join by_node_id
    on entries.project = by_node_id.project and entries.test_key = by_node_id.address
