{{ config(pre_hook="{{ delete_stale_series(ref('int_test_series')) }}") }}

{{ find_changes(
    ref('int_test_levels'), stale_series(ref('int_test_series'))
) }}
