{{ find_changes(ref('int_kernel_levels'), ref('int_kernel_series')) }}
