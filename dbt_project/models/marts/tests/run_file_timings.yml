models:
  - name: run_file_timings
    description: >-
      A test file in one run, on any branch, for all of history.
    data_tests:
      - has_grain:
          name: run_file_timings_grain
          arguments:
            columns: [run_key, test_file]
          config:
            # All of history is too much to test every day.
            where: run_on in (select day from intermediate.int_stale_test_days)
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: run_on
        data_type: date
        description: The day on which the run began.
      - name: run_key
        data_type: varchar
        description: The run. See `runs` for its job, commit and status.
      - name: test_file
        data_type: varchar
        description: '{{ doc("test_file") }}'
      - name: duration_s
        data_type: double
        description: Seconds that its tests took, each counted once, with its set-up.
      - name: test_count
        data_type: integer
        description: Its tests in this run.
      - name: failed_count
        data_type: integer
        description: Those of them that failed in their last attempt.
      - name: skipped_count
        data_type: integer
        description: Those that were skipped.
      - name: leg_count
        data_type: integer
        description: >-
          How many reports of one attempt ran it, as the legs of a matrix do. It is 1 in a run
          without an id.
      - name: name_sample
        data_type: varchar
        description: >-
          Hashes of a few of its tests' names, by which a gate tells that they have moved.
