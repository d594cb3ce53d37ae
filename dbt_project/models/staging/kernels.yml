models:
  - name: stg_raw__changed_kernel_timings
    description: "`stg_raw__kernel_timings`, for the devices that have changed since the last publish."
  - name: stg_raw__changed_measurements
    description: "`stg_raw__measurements`, for the devices that have changed since the last publish."
