{{ config(pre_hook="{{ delete_stale_series(ref('int_kernel_series'), 'cohort_id') }}") }}

{{ find_run_shifts(
    ref('int_kernel_histories'), stale_series(ref('int_kernel_series'))
) }}
