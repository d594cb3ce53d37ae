{{ config(materialized='view') }}

-- A view, since a late run of one job changes `commit_order` for all of them.
select
    project,
    baselines.series_id,
    points.commit_hash,
    points.point_number as commit_order,
    baselines.baseline_s
from {{ ref('int_test_baselines') }} as baselines
inner join {{ ref('int_test_commit_points') }} as points using (project, run_key)
