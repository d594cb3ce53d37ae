with entries as (
    select project, 'disabled' as list, test_module, test_class, test_name, test_key
    from {{ ref('disabled_tests') }}
    union all
    select project, 'slow' as list, test_module, test_class, test_name, test_key
    from {{ ref('slow_tests') }}
    where source = 'list'
),

matches as ({{ match_entries('entries') }})

select
    project,
    list,
    test_class,
    test_name,
    test_key
from entries
anti join matches using (project, test_key)
where project in (select known.project from {{ ref('int_known_tests') }} as known)
