select
    project,
    test_class,
    test_name,
    duration_s,
    test_module,
    test_key,
    source,
    snapshot_date,
    is_failing,
    has_quicker_namesake
from {{ ref('int_slow_tests') }}
