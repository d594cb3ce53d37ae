{{ config(pre_hook="{{ delete_stale_series(ref('int_kernel_series')) }}") }}

{{ series_levels(
    ref('int_kernel_histories'), stale_series(ref('int_kernel_series')), ref('int_kernel_shifts')
) }}
