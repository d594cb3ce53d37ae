{{ conformed_kernel_timings() }}
