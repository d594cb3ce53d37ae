select
    project,
    test_class,
    test_name,
    test_key,
    issue_url,
    disabled_since,
    passes,
    last_passed_on,
    passes_needed,
    owners
from {{ ref('int_returnable_tests') }}
