{{ level_points(ref('int_kernel_points'), ref('int_kernel_series'), ref('int_kernel_shifts')) }}
