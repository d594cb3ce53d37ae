models:
  - name: disabled_test_trend
    description: >-
      How many tests one day's list disables on one platform.
    data_tests:
      - has_grain:
          name: disabled_test_trend_grain
          arguments:
            columns: [project, snapshot_date, platform]
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: snapshot_date
        data_type: date
        description: The day of the list.
      - name: platform
        data_type: varchar
        description: >-
          The platform under one of its names; `everywhere` for entries that name none; `total` for
          the whole list.
      - name: test_count
        data_type: bigint
        description: How many tests.
