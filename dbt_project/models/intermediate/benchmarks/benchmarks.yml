models:
  - name: int_kernel_device_runs
    description: Each device's part of a run of main, with a hash of its times and other metrics.
