-- An entry skips a test by PyTorch's rule or by node id. pytest-laptime applies the same rules.
with entries as (select * from {{ ref('int_skip_entries') }}),

by_name as (
    select project, test_hash, bare_class, unnest(spellings) as spelling
    from {{ ref('int_known_tests') }}
),

by_node_id as (
    select project, test_hash, unnest(addresses) as address
    from {{ ref('int_known_tests') }}
),

matches as (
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
),

disabled as (
    select
        project,
        'disabled' as list,
        test_key,
        min(measured_on) as first_listed_on,
        arg_max(platforms, measured_on) as platforms
    from {{ ref('stg_raw__disabled_tests') }}
    where project in (select matches.project from matches)
    group by all
)

select * from matches left join disabled using (project, list, test_key)
