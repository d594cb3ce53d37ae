{{ config(pre_hook="{{ delete_stale_series(ref('int_test_series'), 'cohort_id') }}") }}

{{ find_run_shifts(
    ref('int_test_histories'), stale_series(ref('int_test_series'))
) }}
