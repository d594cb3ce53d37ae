models:
  - name: finding_members
    description: >-
      A regression of one kernel or metric, or of one test file or single test in one job, in a form
      common to all. A test that slowed with its file is part of the file's row.
    data_tests:
      - has_grain:
          name: finding_members_grain
          arguments:
            columns: [change_id]
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: finding_id
        data_type: varchar
        description: '{{ doc("finding_id") }}'
      - name: change_id
        data_type: varchar
        description: '{{ doc("change_id") }}'
      - name: kind
        data_type: varchar
        description: >-
          `kernel`, `metric` or `test`.
      - name: name
        data_type: varchar
        description: The kernel, the test file or the test.
      - name: place
        data_type: varchar
        description: Its suite, device, dtype and shape; or its job and config.
      - name: run_id
        data_type: varchar
        description: The first run, or day, at the new level.
      - name: run_at
        data_type: timestamp
        description: When that was.
      - name: previous_run_id
        data_type: varchar
        description: '{{ doc("previous_run_id") }}'
      - name: commit
        data_type: varchar
        description: '{{ doc("commit") }}'
      - name: previous_commit
        data_type: varchar
        description: '{{ doc("previous_commit") }}'
      - name: before
        data_type: double
        description: The old level, in `unit`.
      - name: after
        data_type: double
        description: The new level, in `unit`.
      - name: unit
        data_type: varchar
        description: >-
          `us`, `s` or the metric's own.
      - name: change
        data_type: varchar
        description: The two levels in words.
      - name: ratio
        data_type: double
        description: '{{ doc("ratio") }}'
      - name: time_lost_s
        data_type: double
        description: Seconds lost in one run. Null for a metric.
      - name: confidence
        data_type: varchar
        description: '{{ doc("confidence") }}'
      - name: state
        data_type: varchar
        description: '{{ doc("state") }}'
      - name: note
        data_type: varchar
        description: '{{ doc("note") }}'
      - name: series_id
        data_type: bigint
        description: '{{ doc("series_id") }}'
      - name: nearby_ids
        data_type: varchar[]
        description: '{{ doc("nearby_ids") }}'
      - name: range_url
        data_type: varchar
        description: '{{ doc("range_url") }}'
      - name: cause
        data_type: varchar
        description: '{{ doc("cause") }}'
      - name: owners
        data_type: varchar[]
        description: '{{ doc("owners") }}'
      - name: group_id
        data_type: varchar
        description: '{{ doc("group_id") }}'
      - name: metric
        data_type: varchar
        description: What was measured, if that is not time.
      - name: worse_by
        data_type: double
        description: '{{ doc("worse_by") }}'
      - name: test_file
        data_type: varchar
        description: For a test file or a single test, the file.
      - name: test_class
        data_type: varchar
        description: For a single test, the report's `classname`.
      - name: test_name
        data_type: varchar
        description: For a single test, its own name.
