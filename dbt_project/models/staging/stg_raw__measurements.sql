{% set series = ['suite', 'kernel', 'device', 'dtype', 'shape', 'method', 'metric', 'unit'] %}

with latest as ({{ latest_arrivals('measurements', series) }})

select
    load_id,
    project,
    {{ series | join(', ') }},
    better,
    run_id,
    run_name,
    run_at,
    run_order,
    commit,
    committed_at,
    branch,
    is_main,
    value
from latest
