models:
  - name: runs
    description: >-
      A run of one CI job and config, on any branch, for all of history. Reports with no run id and
      no commit make one run a day.
    data_tests:
      - has_grain:
          name: runs_grain
          arguments:
            columns: [run_key]
      - satisfies:
          name: runs_values
          arguments:
            condition: test_s >= 0 and missing_count >= 0
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: run_id
        data_type: varchar
        description: >-
          The run: as labelled, else its day and commit.
      - name: job
        data_type: varchar
        description: '{{ doc("job") }}'
      - name: config
        data_type: varchar
        description: '{{ doc("config") }}'
      - name: branch
        data_type: varchar
        description: '{{ doc("branch") }}'
      - name: commit
        data_type: varchar
        description: The commit that was tested, if it was labelled.
      - name: is_main
        data_type: boolean
        description: '{{ doc("is_main") }}'
      - name: started_at
        data_type: timestamp
        description: When its first report began, in UTC.
      - name: status
        data_type: varchar
        description: >-
          `outage` if most of its tests failed, else `partial` if it ran none or holds clearly fewer
          than its neighbours, else `complete`.
      - name: wall_s
        data_type: double
        description: >-
          Seconds that its slowest report took by the clock. A report that does not say counts as
          the sum of its tests.
      - name: test_s
        data_type: double
        description: Seconds that its tests took, each counted once.
      - name: report_count
        data_type: bigint
        description: Its reports, without those that were repeated or replaced.
      - name: test_count
        data_type: bigint
        description: The tests that it holds.
      - name: failed_count
        data_type: bigint
        description: Those of them that failed in their last attempt.
      - name: skipped_count
        data_type: bigint
        description: Those that were skipped.
      - name: missing_count
        data_type: bigint
        description: The tests that its neighbours have and it lacks.
      - name: run_number
        data_type: bigint
        description: >-
          Its place among the job's runs on the main line, in the order of their commits.
      - name: run_key
        data_type: varchar
        description: >-
          Joins it to `run_reports`. It can change when reports are added.
      - name: run_name
        data_type: varchar
        description: >-
          What findings call it: `run_id`, with its day if an earlier run of main has that id too.
      - name: run_on
        data_type: date
        description: The day on which it began.
      - name: commit_hash
        data_type: varchar
        description: >-
          The full hash of its commit, if the project's repository has that on the main line.
