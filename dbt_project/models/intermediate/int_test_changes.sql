{{ find_changes(ref('int_test_levels'), ref('int_test_series')) }}
