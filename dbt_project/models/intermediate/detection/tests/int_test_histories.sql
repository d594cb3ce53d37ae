{{ config(materialized='incremental', incremental_predicates=of_stale_series('test')) }}

{{ series_histories(
    ref('int_test_points'), stale_series(ref('int_test_series'))
) }}
