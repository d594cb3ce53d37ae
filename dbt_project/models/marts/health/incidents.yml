models:
  - name: incidents
    description: >-
      Many tests that failed together with like messages and then passed, within `health_days`.
      Those failures make no test flaky.
    data_tests:
      - has_grain:
          name: incidents_grain
          arguments:
            columns: [project, incident_id]
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: incident_id
        data_type: varchar
        description: Its id.
      - name: started_at
        data_type: timestamp
        description: When its first report began, in UTC.
      - name: run_id
        data_type: varchar
        description: The run in which it began.
      - name: run_on
        data_type: date
        description: That run's day.
      - name: commit
        data_type: varchar
        description: That run's commit.
      - name: branch
        data_type: varchar
        description: That run's branch.
      - name: is_main
        data_type: boolean
        description: Whether it reached the main line.
      - name: jobs
        data_type: varchar[]
        description: The jobs and configs that it reached.
      - name: test_count
        data_type: bigint
        description: How many tests failed.
      - name: run_count
        data_type: bigint
        description: How many runs it lasted.
      - name: message
        data_type: varchar
        description: The commonest of its messages.
      - name: test_files
        data_type: varchar[]
        description: The files of its tests.
