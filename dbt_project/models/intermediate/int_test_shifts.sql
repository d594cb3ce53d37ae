{{ find_run_shifts(ref('int_test_points'), ref('int_test_series')) }}
