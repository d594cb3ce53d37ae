select
    project,
    test_file,
    test_class,
    test_name,
    node_id,
    reason,
    passes_to_go,
    owners,
    flakes,
    reruns,
    {{ full_name() }} as name
from {{ ref('int_quarantined_tests') }}
