models:
  - name: faults
    description: >-
      A failure that a file reports without a result, such as a benchmark that crashed or an error
      outside any test, or a row of the file that could not be read.
    data_tests:
      - has_grain:
          name: faults_grain
          arguments:
            columns: [load_id, fault_number]
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: load_id
        data_type: varchar
        description: '{{ doc("load_id") }}'
      - name: fault_number
        data_type: bigint
        description: Its place among the file's faults.
      - name: kind
        data_type: varchar
        description: >-
          `failed` or `unreadable`.
      - name: place
        data_type: varchar
        description: Where in the file it is, unless it is a benchmark's failure.
      - name: kernel
        data_type: varchar
        description: The benchmark that failed; null if its whole suite did.
      - name: shape
        data_type: varchar
        description: That benchmark's parameters, or empty.
      - name: suites
        data_type: varchar[]
        description: The suites that it can belong to.
      - name: devices
        data_type: varchar[]
        description: The devices that it can have run on.
      - name: cause
        data_type: varchar
        description: What the file says, or why the row cannot be read.
      - name: is_of_benchmarks
        data_type: boolean
        description: Whether the file holds benchmarks, and not tests or a list.
      - name: run_id
        data_type: varchar
        description: The file's last run.
      - name: run_at
        data_type: timestamp
        description: When that run took place, in UTC.
      - name: commit
        data_type: varchar
        description: The commit that was measured, if it is known.
      - name: branch
        data_type: varchar
        description: '{{ doc("branch") }}'
      - name: is_main
        data_type: boolean
        description: '{{ doc("is_main") }}'
