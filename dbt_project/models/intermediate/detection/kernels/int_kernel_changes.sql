{{ config(materialized='incremental', incremental_predicates=of_stale_series('kernel')) }}

{{ find_changes(
    ref('int_kernel_histories'), ref('int_kernel_levels'), series_to_build(ref('int_kernel_series'))
) }}
