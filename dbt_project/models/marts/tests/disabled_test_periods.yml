models:
  - name: disabled_test_periods
    description: >-
      An unbroken period in which a test was on the disabled list.
    data_tests:
      - has_grain:
          name: disabled_test_periods_grain
          arguments:
            columns: [project, test_key, disabled_on]
      - satisfies:
          name: disabled_test_periods_values
          arguments:
            condition: disabled_on <= last_listed_on
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: test_class
        data_type: varchar
        description: '{{ doc("test_class") }}'
      - name: test_name
        data_type: varchar
        description: '{{ doc("test_name") }}'
      - name: test_module
        data_type: varchar
        description: '{{ doc("test_module") }}'
      - name: test_key
        data_type: varchar
        description: '{{ doc("test_key") }}'
      - name: disabled_on
        data_type: date
        description: >-
          The first list of the period. The test may have been disabled before the project's first
          list.
      - name: last_listed_on
        data_type: date
        description: The last list of the period.
      - name: enabled_on
        data_type: date
        description: The first list without the test; null while it is still disabled.
      - name: issue_number
        data_type: varchar
        description: '{{ doc("issue_number") }}'
      - name: issue_url
        data_type: varchar
        description: '{{ doc("issue_url") }}'
      - name: platforms
        data_type: varchar[]
        description: '{{ doc("platforms") }}'
