{{ config(materialized='incremental', incremental_predicates=of_stale_series('kernel')) }}

{{ series_histories(
    ref('int_kernel_points'), stale_series(ref('int_kernel_series'))
) }}
