{{ config(materialized='incremental', incremental_predicates=of_stale_series('test')) }}

{{ series_histories(
    ref('int_test_points'), series_to_build(ref('int_test_series'))
) }}
