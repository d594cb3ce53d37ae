{{ config(materialized='incremental', incremental_predicates=of_stale_series('kernel')) }}

{{ series_histories(
    ref('int_kernel_points'), series_to_build(ref('int_kernel_series'))
) }}
