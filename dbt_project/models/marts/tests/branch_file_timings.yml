models:
  - name: branch_file_timings
    description: >-
      A test file in the newest run of a job and config on a branch other than main.
    data_tests:
      - has_grain:
          name: branch_file_timings_grain
          arguments:
            columns: [project, branch, job, config, test_file]
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: branch
        data_type: varchar
        description: The branch.
      - name: job
        data_type: varchar
        description: '{{ doc("job") }}'
      - name: config
        data_type: varchar
        description: '{{ doc("config") }}'
      - name: test_file
        data_type: varchar
        description: '{{ doc("test_file") }}'
      - name: duration_s
        data_type: double
        description: Seconds that the file took.
      - name: commit
        data_type: varchar
        description: The commit that was run.
      - name: started_at
        data_type: timestamp
        description: When the run began, in UTC.
      - name: run_key
        data_type: varchar
        description: The run. See `runs`.
