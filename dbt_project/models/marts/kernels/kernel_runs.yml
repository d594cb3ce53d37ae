models:
  - name: kernel_runs
    description: >-
      A run of the main line that measured kernels or other metrics. Join it to `kernel_timings` or
      `measurements` on its first four columns, to put them in the order of their commits.
    data_tests:
      - has_grain:
          name: kernel_runs_grain
          arguments:
            columns: [project, run_number]
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: run_name
        data_type: varchar
        description: What findings call the run.
      - name: run_at
        data_type: timestamp
        description: When it took place, in UTC.
      - name: commit
        data_type: varchar
        description: The commit that was measured, if it was labelled.
      - name: run_number
        data_type: bigint
        description: Its place among the project's runs, in the order of their commits.
