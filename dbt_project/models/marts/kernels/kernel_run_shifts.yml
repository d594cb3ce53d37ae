models:
  - name: kernel_run_shifts
    description: >-
      A run in which nearly every kernel of a device moved, as new = `offset_us` + `scale` × old.
    data_tests:
      - has_grain:
          name: kernel_run_shifts_grain
          arguments:
            columns: [project, device, run_id]
      - satisfies:
          name: kernel_run_shifts_values
          arguments:
            condition: scale > 0
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: device
        data_type: varchar
        description: '{{ doc("device") }}'
      - name: run_id
        data_type: varchar
        description: The run that moved.
      - name: run_at
        data_type: timestamp
        description: When it took place.
      - name: offset_us
        data_type: double
        description: Microseconds added to every kernel.
      - name: scale
        data_type: double
        description: The factor applied to every kernel.
      - name: median_ratio
        data_type: double
        description: New time over old, for the median kernel.
      - name: series_count
        data_type: bigint
        description: How many series were compared.
