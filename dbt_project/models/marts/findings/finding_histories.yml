models:
  - name: kernel_finding_histories
    description: >-
      A run near the start of an open kernel or metric finding, in its costliest series. For a shift
      it is the series that moved most typically. Times are in microseconds. The report charts these.
    data_tests:
      - has_grain:
          name: kernel_finding_histories_grain
          arguments:
            columns: [finding_id, runs_from_start]
    columns: &columns
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: finding_id
        data_type: varchar
        description: The finding.
      - name: series_id
        data_type: bigint
        description: The series that stands for it.
      - name: name
        data_type: varchar
        description: That series' kernel, test file or test.
      - name: runs_from_start
        data_type: bigint
        description: 0 for the first bad run, and negative for the runs before it.
      - name: run_id
        data_type: varchar
        description: The run.
      - name: value
        data_type: double
        description: What was measured.
      - name: level
        data_type: double
        description: The level before or after the change, for the runs that it was judged on.
      - name: noise
        data_type: double
        description: How much the series scatters from run to run, as a fraction.
      - name: is_shift
        data_type: boolean
        description: Whether all series on the machine moved together in this run.
      - name: commit
        data_type: varchar
        description: The commit that was measured, if it was labelled.

  - name: test_finding_histories
    description: >-
      A run near the start of an open test finding, in its costliest series. For a shift it is the
      series that moved most typically. Times are in seconds. The report charts these rows.
    data_tests:
      - has_grain:
          name: test_finding_histories_grain
          arguments:
            columns: [finding_id, runs_from_start]
    columns: *columns
