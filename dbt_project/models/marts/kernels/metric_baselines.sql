{{ config(materialized='incremental', incremental_predicates=of_renumbered_series()) }}

select
    project,
    series_id,
    commit_hash,
    point_number as commit_order,
    baseline
from ({{ commit_baselines('kernel', series_to_number(metric_series())) }}) as baselines
