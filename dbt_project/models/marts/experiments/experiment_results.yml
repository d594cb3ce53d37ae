models:
  - name: experiment_results
    description: >-
      A benchmark at two commits that an experiment compared, with its samples. It feeds no
      baseline.
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: experiment_id
        data_type: varchar
        description: The experiment.
      - name: purpose
        data_type: varchar
        description: >-
          `ab`. In a bisection, `reproduce` (the two ends), `probe` (a commit that was tried),
          `confirm` (the fresh A/B) or `rest` (a part of the range beside that).
      - name: base_commit
        data_type: varchar
        description: The commit that was compared with.
      - name: head_commit
        data_type: varchar
        description: The commit that was judged.
      - name: name
        data_type: varchar
        description: The benchmark, test file or test.
      - name: place
        data_type: varchar
        description: Its suite, device, dtype, shape and method; or its job and config.
      - name: metric
        data_type: varchar
        description: What was measured, if that is not time.
      - name: unit
        data_type: varchar
        description: >-
          `us`, `s` or the metric's own.
      - name: verdict
        data_type: varchar
        description: >-
          `worse`, `better`, `same` or `unsure`. Most probes have too few pairs for one.
      - name: ratio
        data_type: double
        description: Its value at the head over that at the base.
      - name: low
        data_type: double
        description: The lower end of the ratio's interval. Null if the pairs are too few.
      - name: high
        data_type: double
        description: The upper end.
      - name: base
        data_type: double
        description: Its median at the base, in `unit`.
      - name: head
        data_type: double
        description: Its median at the head.
      - name: pair_count
        data_type: bigint
        description: How many pairs of runs there were.
      - name: reason
        data_type: varchar
        description: How it failed or went missing, on either side.
      - name: base_values
        data_type: double[]
        description: Its samples at the base, pair by pair. Null where a run gave none.
      - name: head_values
        data_type: double[]
        description: Its samples at the head, in the same order.
