models:
  - name: test_case_results
    description: >-
      A case of a test report, of any branch. It has all of history, unless
      `published_case_days` is set.
    data_tests:
      - has_each_case_once:
          name: test_case_results_grain
          config:
            # All of history is too much to test every day.
            where: >-
              run_on in (select measured_on from raw.changes)
              and load_id in (select load_id from raw.changes)
      - has_every_case:
          name: test_case_results_whole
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
      - name: run_id
        data_type: varchar
        description: >-
          The run: as labelled, else its day and commit.
      - name: run_on
        data_type: date
        description: The day on which the run began.
      - name: run_at
        data_type: timestamp
        description: When the report's first suite began, in UTC.
      - name: commit
        data_type: varchar
        description: The commit that was tested, if it was labelled.
      - name: test_file
        data_type: varchar
        description: The test's file; for a language whose reports name none, its class.
      - name: test_class
        data_type: varchar
        description: The report's `classname`.
      - name: test_name
        data_type: varchar
        description: '{{ doc("test_name") }}'
      - name: node_id
        data_type: varchar
        description: pytest's id for a Python test.
      - name: outcome
        data_type: varchar
        description: >-
          `passed`, `failed`, `error` or `skipped`.
      - name: duration_s
        data_type: double
        description: Seconds that it took; null if the report's time was impossible.
      - name: retries
        data_type: bigint
        description: How many attempts in this report came before it.
      - name: is_superseded
        data_type: boolean
        description: Whether the report goes on to retry it.
      - name: load_id
        data_type: varchar
        description: '{{ doc("load_id") }}'
      - name: case_number
        data_type: bigint
        description: Its place in the report.
      - name: branch
        data_type: varchar
        description: '{{ doc("branch") }}'
      - name: name
        data_type: varchar
        description: '{{ doc("full_name") }}'
