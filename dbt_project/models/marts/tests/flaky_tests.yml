models:
  - name: flaky_tests
    description: >-
      A test that of late has passed on a retry, or both passed and failed on one commit in one job
      and config.
    data_tests:
      - has_grain:
          name: flaky_tests_grain
          arguments:
            columns: [project, test_file, test_class, test_name]
      - satisfies:
          name: flaky_tests_values
          arguments:
            condition: flake_rate > 0 and flake_rate <= 1
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: test_file
        data_type: varchar
        description: '{{ doc("test_file") }}'
      - name: test_class
        data_type: varchar
        description: The report's `classname`.
      - name: test_name
        data_type: varchar
        description: '{{ doc("test_name") }}'
      - name: flake_rate
        data_type: double
        description: >-
          The share of its trials that were flaky. A trial is a commit, else a labelled run, else a
          report, in one job and config.
      - name: flaky_trials
        data_type: bigint
        description: How many trials were flaky.
      - name: trials
        data_type: bigint
        description: How many trials ran the test.
      - name: last_flaked_on
        data_type: date
        description: The day of the last flaky trial.
