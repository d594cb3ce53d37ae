{{ config(materialized='incremental', incremental_predicates=of_stale_series('test')) }}

{{ find_changes(
    ref('int_test_histories'), ref('int_test_levels'), series_to_build(ref('int_test_series'))
) }}
