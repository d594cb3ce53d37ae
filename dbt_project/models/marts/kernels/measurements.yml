models:
  - name: measurements
    description: >-
      A metric other than its time, such as memory or throughput, of a kernel in one run. It has all
      of history and every branch. Where files overlap, the last to arrive wins.
    data_tests:
      - has_grain:
          name: measurements_grain
          arguments:
            columns:
              [project, suite, kernel, device, dtype, shape, method, metric, unit, run_name,
              "if(is_main, null, branch)"]
          config:
            where: (project, device) in (select project, device from raw.changes)
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: suite
        data_type: varchar
        description: '{{ doc("suite") }}'
      - name: kernel
        data_type: varchar
        description: '{{ doc("kernel") }}'
      - name: device
        data_type: varchar
        description: '{{ doc("device") }}'
      - name: dtype
        data_type: varchar
        description: '{{ doc("dtype") }}'
      - name: shape
        data_type: varchar
        description: '{{ doc("shape") }}'
      - name: method
        data_type: varchar
        description: '{{ doc("method") }}'
      - name: metric
        data_type: varchar
        description: '{{ doc("metric") }}'
      - name: unit
        data_type: varchar
        description: '{{ doc("unit") }}'
      - name: better
        data_type: varchar
        description: '{{ doc("better") }}'
      - name: run_id
        data_type: varchar
        description: The run.
      - name: run_at
        data_type: timestamp
        description: When the run took place, in UTC.
      - name: commit
        data_type: varchar
        description: The commit that was measured, if known.
      - name: branch
        data_type: varchar
        description: '{{ doc("branch") }}'
      - name: is_main
        data_type: boolean
        description: '{{ doc("is_main") }}'
      - name: value
        data_type: double
        description: The measurement, or the median of its samples.
      - name: run_name
        data_type: varchar
        description: What findings call the run, as in `kernel_timings`.
      - name: load_id
        data_type: varchar
        description: '{{ doc("load_id") }}'
