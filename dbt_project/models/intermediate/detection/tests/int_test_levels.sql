{{ config(materialized='incremental', incremental_predicates=of_stale_series('test')) }}

{{ series_levels(
    ref('int_test_histories'), series_to_build(ref('int_test_series')), ref('int_test_shifts')
) }}
