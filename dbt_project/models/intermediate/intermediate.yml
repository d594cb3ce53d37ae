models:
  - name: int_test_file_forecasts
    description: The next time of each file that a job and config has run of late.
  - name: int_kernel_points
    description: Each real kernel measurement, numbered within its series.
  - name: int_kernel_series
    description: Each kernel series, with its cohort and thresholds.
  - name: int_kernel_shifts
    description: Runs in which a whole device's kernels moved together.
  - name: int_kernel_levels
    description: Kernel measurements on a log scale, without run shifts and spikes.
  - name: int_kernel_changes
    description: The lasting changes of each kernel series.
