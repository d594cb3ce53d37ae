models:
  - name: quarantined_tests
    description: >-
      A test whose flakes do not fail a build that applies `quarantine.json`.
    data_tests:
      - has_grain:
          name: quarantined_tests_grain
          arguments:
            columns: [project, test_file, test_class, test_name]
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
      - name: node_id
        data_type: varchar
        description: pytest's id for the test, if it is a Python test.
      - name: reason
        data_type: varchar
        description: >-
          `flaky`, or `pinned` by a setting.
      - name: passes_to_go
        data_type: bigint
        description: The further passes in a row on main that release a flaky one.
      - name: owners
        data_type: varchar[]
        description: '{{ doc("owners") }}'
      - name: flakes
        data_type: struct(job varchar, config varchar, message varchar)[]
        description: '{{ doc("flakes") }}'
      - name: reruns
        data_type: bigint
        description: How often the plugin runs a flaky one again before it fails the build.
      - name: name
        data_type: varchar
        description: '{{ doc("full_name") }}'
