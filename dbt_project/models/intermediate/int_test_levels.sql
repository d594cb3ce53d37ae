{{ level_points(ref('int_test_points'), ref('int_test_series'), ref('int_test_shifts')) }}
