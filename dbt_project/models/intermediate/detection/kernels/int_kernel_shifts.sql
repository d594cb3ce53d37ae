{{ config(
    materialized='incremental', incremental_predicates=of_stale_series('kernel', 'cohort_id')
) }}

{{ find_run_shifts(
    ref('int_kernel_histories'), series_to_build(time_series())
) }}
