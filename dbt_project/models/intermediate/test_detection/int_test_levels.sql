{{ config(pre_hook="{{ delete_stale_series(ref('int_test_series')) }}") }}

{{ series_levels(
    ref('int_test_histories'), stale_series(ref('int_test_series')), ref('int_test_shifts')
) }}
