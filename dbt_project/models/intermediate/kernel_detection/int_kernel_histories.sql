{{ config(pre_hook="{{ delete_stale_series(ref('int_kernel_series')) }}") }}

{{ series_histories(
    ref('int_kernel_points'), stale_series(ref('int_kernel_series')), 'run_at, run_order'
) }}
