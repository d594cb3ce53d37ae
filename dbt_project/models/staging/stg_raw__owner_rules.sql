select
    project,
    line,
    pattern,
    regex,
    section,
    is_exclusion,
    list_filter(string_split(owners, ' '), lambda o: o != '') as owners
from {{ source('raw', 'owner_rules') }}
