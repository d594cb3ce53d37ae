{{ config(materialized='incremental', incremental_predicates=of_stale_series('kernel')) }}

{{ series_levels(
    ref('int_kernel_histories'), series_to_build(ref('int_kernel_series')), ref('int_kernel_shifts')
) }}
