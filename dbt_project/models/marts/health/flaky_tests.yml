models:
  - name: flaky_tests
    description: >-
      A test that of late has both passed and failed on one commit in one job and config, or that
      keeps flipping on main.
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
      - name: evidence
        data_type: varchar
        description: >-
          `flips on main`, or else `on one commit`.
      - name: failures
        data_type: bigint
        description: >-
          Its failures in the jobs where it is flaky, without those of a breakage or an outage.
      - name: attempts
        data_type: bigint
        description: Those and its passes.
      - name: failure_rate
        data_type: double
        description: The share of those attempts that failed.
      - name: failure_rate_low
        data_type: double
        description: The lower end of Wilson's 95% interval for that rate.
      - name: failure_rate_high
        data_type: double
        description: The upper end.
      - name: builds_lost
        data_type: bigint
        description: >-
          The runs in which a report failed with it, whether or not it was in quarantine.
      - name: minutes_lost
        data_type: double
        description: >-
          What it takes to run those reports again, and the test's own time for each retry within a
          report.
      - name: passes_since
        data_type: bigint
        description: Its passes on main since it last flaked, in the job that has furthest to go.
      - name: passes_needed
        data_type: bigint
        description: How many of those show that it is mended.
      - name: is_beyond_one_branch
        data_type: boolean
        description: >-
          Whether it has flaked on main or on two branches. Otherwise one branch may be at fault.
      - name: message
        data_type: varchar
        description: What its last flake said.
      - name: owners
        data_type: varchar[]
        description: '{{ doc("owners") }}'
      - name: node_id
        data_type: varchar
        description: pytest's id for the test, if it is a Python test.
      - name: flakes
        data_type: struct(job varchar, config varchar, message varchar)[]
        description: '{{ doc("flakes") }}'
      - name: most_retries
        data_type: bigint
        description: The most retries within one report that it has needed to pass.
      - name: name
        data_type: varchar
        description: '{{ doc("full_name") }}'
