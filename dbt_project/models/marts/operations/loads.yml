models:
  - name: loads
    description: >-
      A file that was loaded or refused.
    data_tests:
      - has_grain:
          name: loads_grain
          arguments:
            columns: [load_id, status]
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: load_id
        data_type: varchar
        description: >-
          The id that `laptime forget` takes. For a refused file, also its folder in `rejected/`.
      - name: file_name
        data_type: varchar
        description: The file's name.
      - name: origin
        data_type: varchar
        description: >-
          What brought it in: `ingest`, `inbox`, `demo` or a source's name. `archive` if its
          archived copy is damaged.
      - name: format
        data_type: varchar
        description: Its format, if one was recognised.
      - name: status
        data_type: varchar
        description: >-
          `loaded`, `replaced` (by a later snapshot for the same day), `branch` (a snapshot that is
          not of the main line, and so unused) or `refused`.
      - name: measured_on
        data_type: date
        description: The day of its newest measurement.
      - name: arrived_at
        data_type: timestamp
        description: When it arrived, in UTC.
      - name: row_count
        data_type: bigint
        description: Its rows.
      - name: message
        data_type: varchar
        description: Why it was refused, or a warning about it.
      - name: stated_attempt
        data_type: bigint
        description: Which attempt at its run it says that it is.
