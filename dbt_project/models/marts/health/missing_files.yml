models:
  - name: missing_files
    description: >-
      A test file that a job has stopped running on main, though the repository still has it.
    data_tests:
      - has_grain:
          name: missing_files_grain
          arguments:
            columns: [project, job, config, test_file]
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
      - name: path
        data_type: varchar
        description: Where the repository has it.
      - name: test_count
        data_type: bigint
        description: How many tests it had.
      - name: missing_runs
        data_type: bigint
        description: The job's runs since it last ran.
      - name: is_lasting
        data_type: boolean
        description: Whether those are three or more. It is then announced.
      - name: last_run_id
        data_type: varchar
        description: The last run that had it.
      - name: last_seen_on
        data_type: date
        description: That run's day.
      - name: last_commit
        data_type: varchar
        description: That run's commit.
      - name: owners
        data_type: varchar[]
        description: '{{ doc("owners") }}'
      - name: state
        data_type: varchar
        description: >-
          `open`, or `acknowledged`.
      - name: note
        data_type: varchar
        description: '{{ doc("note") }}'
      - name: missing_id
        data_type: varchar
        description: The id that `laptime ack` takes.
