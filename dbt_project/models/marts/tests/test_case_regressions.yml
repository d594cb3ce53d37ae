models:
  - name: test_case_regressions
    description: >-
      A lasting slowdown of a single test in one job and config, whether or
      not its file moved. Rows are in order of time lost.
    data_tests:
      - has_grain:
          name: test_case_regressions_grain
          arguments:
            columns: [change_id]
      - satisfies:
          name: test_case_regressions_values
          arguments:
            condition: after_s > before_s
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: job
        data_type: varchar
        description: '{{ doc("job") }}'
      - name: config
        data_type: varchar
        description: '{{ doc("config") }}'
      - name: test_file
        data_type: varchar
        description: '{{ doc("test_file") }}'
      - name: test_class
        data_type: varchar
        description: >-
          The report's `classname`.
      - name: test_name
        data_type: varchar
        description: '{{ doc("test_name") }}'
      - name: previous_commit
        data_type: varchar
        description: '{{ doc("previous_commit") }}'
      - name: commit
        data_type: varchar
        description: '{{ doc("commit") }}'
      - name: before_s
        data_type: double
        description: The old level, in seconds.
      - name: after_s
        data_type: double
        description: The new level, in seconds.
      - name: ratio
        data_type: double
        description: '{{ doc("ratio") }}'
      - name: time_lost_s
        data_type: double
        description: Seconds lost in one run of the job.
      - name: confidence
        data_type: varchar
        description: '{{ doc("confidence") }}'
      - name: state
        data_type: varchar
        description: '{{ doc("state") }}'
      - name: note
        data_type: varchar
        description: '{{ doc("note") }}'
      - name: started_on
        data_type: date
        description: The first day at the new level.
      - name: run_id
        data_type: varchar
        description: The first run, or day, at the new level.
      - name: run_at
        data_type: timestamp
        description: When that was.
      - name: previous_run_id
        data_type: varchar
        description: '{{ doc("previous_run_id") }}'
      - name: range_url
        data_type: varchar
        description: '{{ doc("range_url") }}'
      - name: name
        data_type: varchar
        description: '{{ doc("full_name") }}'
      - name: change_id
        data_type: varchar
        description: '{{ doc("change_id") }}'
      - name: file_change_id
        data_type: varchar
        description: >-
          The row of `test_regressions` that it is part of, if its file slowed too.
      - name: finding_id
        data_type: varchar
        description: '{{ doc("finding_id") }}'
      - name: series_id
        data_type: bigint
        description: '{{ doc("series_id") }}'
      - name: nearby_ids
        data_type: varchar[]
        description: '{{ doc("nearby_ids") }}'
      - name: group_id
        data_type: varchar
        description: '{{ doc("group_id") }}'
