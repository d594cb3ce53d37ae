models:
  - name: test_file_timings
    description: >-
      The time of a test file in one CI job and config on one day of the main line, for all of
      history. Of a day's runs, those that held the most of its tests are averaged.
    data_tests:
      - has_grain:
          name: test_file_timings_grain
          arguments:
            columns: [project, snapshot_date, job, config, test_file]
          config:
            # All of history is too much to test every day.
            where: snapshot_date in (select day from intermediate.int_stale_test_days)
      - satisfies:
          name: test_file_timings_values
          arguments:
            condition: duration_s >= 0
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: snapshot_date
        data_type: date
        description: The day on which it was measured.
      - name: job
        data_type: varchar
        description: '{{ doc("job") }}'
      - name: config
        data_type: varchar
        description: '{{ doc("config") }}'
      - name: test_file
        data_type: varchar
        description: '{{ doc("test_file") }}'
      - name: duration_s
        data_type: double
        description: Seconds that the file took.
      - name: is_carried_over
        data_type: boolean
        description: >-
          Whether the value is the previous snapshot's, copied forward and not measured again.
      - name: is_aggregate
        data_type: boolean
        description: >-
          Whether this is PyTorch's average over jobs (`default`) or its frozen config (empty).
          Neither counts as evidence.
      - name: snapshot_name
        data_type: varchar
        description: >-
          What findings call the file of times that it came from. It is null for a time from
          reports, whose single runs are in `run_file_timings`.
      - name: commit
        data_type: varchar
        description: The commit with which that file of times was labelled.
