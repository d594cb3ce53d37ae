{{ config(materialized='incremental', incremental_predicates=of_stale_series('test', 'cohort_id')) }}

{{ find_run_shifts(
    ref('int_test_histories'), stale_series(file_series())
) }}
