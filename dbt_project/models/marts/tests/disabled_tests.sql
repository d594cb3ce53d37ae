select
    project,
    test_class,
    test_name,
    issue_url,
    platforms,
    disabled_since,
    age_days,
    period_count,
    issue_number,
    test_module,
    test_key
from {{ ref('int_disabled_tests') }}
