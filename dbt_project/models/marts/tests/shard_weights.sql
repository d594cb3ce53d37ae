select
    project,
    job,
    config,
    test_file,
    weight_s,
    basis,
    last_s,
    last_seen_on,
    slowness,
    setup_s
from {{ ref('int_shard_weights') }}
