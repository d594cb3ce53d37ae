with latest as (
    {{ latest_arrivals(
        'sweep_results', ['repo', 'op', 'op_file']
    ) }}
)

select
    project,
    run_id as sweep_id,
    run_at as swept_at,
    repo,
    op,
    op_file,
    status,
    reason,
    attempts,
    slot,
    commit,
    committed_at,
    load_id,
    branch,
    is_main
from latest
