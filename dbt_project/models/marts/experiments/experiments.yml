models:
  - name: experiments
    description: >-
      A run of `laptime ab` or `laptime bisect`, or a bisection that the sensor started.
    data_tests:
      - has_grain:
          name: experiments_grain
          arguments:
            columns: [experiment_id]
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: experiment_id
        data_type: varchar
        description: The id that `laptime forget` takes.
      - name: kind
        data_type: varchar
        description: >-
          `ab` or `bisect`.
      - name: base_commit
        data_type: varchar
        description: The base of an A/B, or the good commit.
      - name: head_commit
        data_type: varchar
        description: The head of an A/B, or the bad commit.
      - name: name
        data_type: varchar
        description: The glob that chose its benchmarks.
      - name: command
        data_type: varchar[]
        description: The program that was run, and its arguments.
      - name: margin
        data_type: double
        description: The relative change below which a benchmark is the same.
      - name: started_at
        data_type: timestamp
        description: When it began or was last resumed, in UTC.
      - name: finished_at
        data_type: timestamp
        description: When it ended, in UTC.
      - name: run_count
        data_type: bigint
        description: How many times the command ran.
      - name: verdict
        data_type: varchar
        description: >-
          `found`, `ambiguous`, `not-reproduced` or `failed`. For an A/B, the first of `worse`,
          `unsure`, `better` and `same` that any benchmark got.
      - name: is_finished
        data_type: boolean
        description: False if its time ran out.
      - name: evidence
        data_type: varchar
        description: What it measured, or why it failed, in words.
      - name: culprit
        data_type: varchar
        description: The full hash of the commit that it confirmed.
      - name: subject
        data_type: varchar
        description: The first line of the culprit's message.
      - name: candidates
        data_type: varchar[]
        description: The commits that are or may be the cause, oldest first.
      - name: finding_id
        data_type: varchar
        description: The finding that it bisected, by the id that this had then.
      - name: finding_range
        data_type: varchar
        description: That finding's commits as `good..bad`, if those were searched.
