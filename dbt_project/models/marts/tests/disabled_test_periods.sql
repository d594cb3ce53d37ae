select
    project,
    test_class,
    test_name,
    test_module,
    test_key,
    disabled_on,
    last_listed_on,
    enabled_on,
    issue_number,
    issue_url,
    platforms
from {{ ref('int_disabled_test_periods') }}
