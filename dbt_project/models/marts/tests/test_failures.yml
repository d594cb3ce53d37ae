models:
  - name: test_failures
    description: >-
      A case of a test report that failed, or that passed only on a retry within its report, for
      all of history and every branch.
    data_tests:
      - has_grain:
          name: test_failures_grain
          arguments:
            columns: [load_id, case_number]
          config:
            # All of history is too much to test every day.
            where: run_on in (select day from intermediate.int_stale_test_days)
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: run_id
        data_type: varchar
        description: The run, as labelled, or else its day and commit.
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
        description: The report's `classname`.
      - name: test_name
        data_type: varchar
        description: '{{ doc("test_name") }}'
      - name: attempt
        data_type: bigint
        description: Which attempt at the run its report says that it is, or else 1.
      - name: message
        data_type: varchar
        description: The start of what the failure says. Gates compare these.
      - name: details
        data_type: varchar
        description: >-
          Its whole message, its trace and what the test printed, for each try that the case holds.
          A long part keeps both its ends.
      - name: job_url
        data_type: varchar
        description: '{{ doc("job_url") }}'
      - name: is_retried
        data_type: boolean
        description: Whether a stated retry replaces it. If not, the failure stands.
      - name: retries
        data_type: bigint
        description: How many attempts in its report came before it.
      - name: has_file_gone_on
        data_type: boolean
        description: Whether a test of its file is known to have passed after it.
      - name: node_id
        data_type: varchar
        description: pytest's id for a Python test.
      - name: run_on
        data_type: date
        description: The day on which the run began.
      - name: run_key
        data_type: varchar
        description: The run. See `runs`.
      - name: load_id
        data_type: varchar
        description: '{{ doc("load_id") }}'
      - name: case_number
        data_type: bigint
        description: Its place in the report.
      - name: name
        data_type: varchar
        description: '{{ doc("full_name") }}'
