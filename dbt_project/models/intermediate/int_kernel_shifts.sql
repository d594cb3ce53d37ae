{{ find_run_shifts(ref('int_kernel_points'), ref('int_kernel_series')) }}
