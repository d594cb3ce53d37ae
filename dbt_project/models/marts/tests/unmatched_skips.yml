models:
  - name: unmatched_skips
    description: >-
      An entry of a skip list that matches no test seen of late. Only for projects that load results
      of single tests.
    data_tests:
      - has_grain:
          name: unmatched_skips_grain
          arguments:
            columns: [project, list, test_key]
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: list
        data_type: varchar
        description: >-
          `disabled` or `slow`.
      - name: test_class
        data_type: varchar
        description: '{{ doc("test_class") }}'
      - name: test_name
        data_type: varchar
        description: '{{ doc("test_name") }}'
      - name: test_key
        data_type: varchar
        description: '{{ doc("test_key") }}'
