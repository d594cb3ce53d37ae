select
    project,
    config,
    test_file,
    typical_s
from {{ ref('int_fallback_weights') }}
