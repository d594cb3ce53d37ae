models:
  - name: test_paths
    description: >-
      A test file of a job, in a project that has a `repository`, with its place on the main branch.
    data_tests:
      - has_grain:
          name: test_paths_grain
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
        description: Its path from the repository's root. Null if no file fits, or several do.
