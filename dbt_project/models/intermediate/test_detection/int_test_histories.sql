{{ config(pre_hook="{{ delete_stale_series(ref('int_test_series')) }}") }}

{{ series_histories(
    ref('int_test_points'), stale_series(ref('int_test_series')), 'run_at'
) }}
