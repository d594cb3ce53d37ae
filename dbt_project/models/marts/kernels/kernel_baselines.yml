models:
  - name: kernel_baselines
    description: >-
      The level of a kernel's series at one of its last 500 commits, for a project that has a
      `repository`. `laptime compare` takes the one at a branch's merge base.
    data_tests:
      - has_grain:
          name: kernel_baselines_grain
          arguments:
            columns: [series_id, commit_order]
          config:
            where: series_id in (select series_id from intermediate.int_kernel_series where is_renumbered)
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: series_id
        data_type: bigint
        description: '{{ doc("series_id") }}'
      - name: commit_hash
        data_type: varchar
        description: The commit's full hash.
      - name: commit_order
        data_type: bigint
        description: Sorts a project's commits, oldest first.
      - name: baseline_us
        data_type: double
        description: >-
          The median of up to five measurements that end there and that no change divides, in
          microseconds.
