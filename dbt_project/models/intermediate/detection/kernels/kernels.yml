models:
  - name: int_kernel_devices
    description: >-
      Each device with results on main, and whether since the last publish its series must be judged
      again (`is_stale`), or at least be given their runs' new numbers (`is_renumbered`).
