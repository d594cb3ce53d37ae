models:
  - name: test_weights
    description: >-
      The last time of a Python test in one job and config, by which long files are cut. Only
      tests that will run are here.
    data_tests:
      - has_grain:
          name: test_weights_grain
          arguments:
            columns: [project, job, config, test_file, test_id]
          config:
            # All jobs are too many to test for the sake of one.
            where: >-
              (project, job, config) in (
                select distinct project, job, config from intermediate.int_test_weights
                where built_after is not distinct from (select generation from raw.build)
              )
      - satisfies:
          name: test_weights_values
          arguments:
            condition: weight_s >= 0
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
      - name: test_id
        data_type: varchar
        description: The test's node id, without its file.
      - name: weight_s
        data_type: double
        description: Seconds that it took.
