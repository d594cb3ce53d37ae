{{ config(
    materialized='incremental', incremental_predicates=of_stale_series('test', 'cohort_id')
) }}

{{ find_run_shifts(
    ref('int_test_histories'), series_to_build(file_series())
) }}
