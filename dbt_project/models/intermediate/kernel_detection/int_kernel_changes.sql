{{ config(pre_hook="{{ delete_stale_series(ref('int_kernel_series')) }}") }}

{{ find_changes(
    ref('int_kernel_levels'), stale_series(ref('int_kernel_series'))
) }}
