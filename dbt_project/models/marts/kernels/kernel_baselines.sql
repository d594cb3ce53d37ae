{{ config(materialized='incremental', incremental_predicates=of_renumbered_series()) }}

select
    project,
    series_id,
    commit_hash,
    point_number as commit_order,
    baseline as baseline_us
from ({{ commit_baselines('kernel', series_to_number(time_series())) }}) as baselines
