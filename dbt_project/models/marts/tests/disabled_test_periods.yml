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

unit_tests:
  - name: a_test_that_returns_to_the_list_starts_a_new_period
    model: disabled_test_periods
    given:
      - input: ref('stg_raw__loads')
        format: csv
        rows: |
          load_id,table_name,is_current,measured_on
          a,disabled_tests,true,2026-01-01
          b,disabled_tests,true,2026-01-05
          c,disabled_tests,true,2026-01-06
          d,disabled_tests,true,2026-01-07
      - input: ref('stg_raw__disabled_tests')
        format: csv
        rows: |
          load_id,test_key,measured_on
          a,t,2026-01-01
          b,t,2026-01-05
          d,t,2026-01-07
    expect:
      format: csv
      rows: |
        disabled_on,last_listed_on,enabled_on
        2026-01-01,2026-01-05,2026-01-06
        2026-01-07,2026-01-07,
