models:
  - name: run_verdicts
    description: >-
      A row that `laptime compare` gives for one of a project's 500 newest runs on other branches
      than main.
    config:
      # dbt checks no contract of a Python model. Its table is made from these types.
      contract: {enforced: false}
    columns:
      - name: project
        data_type: varchar
        description: The project. Projects never mix.
      - name: run_id
        data_type: varchar
        description: The run.
      - name: job
        data_type: varchar
        description: The CI job; null for a run of benchmarks.
      - name: config
        data_type: varchar
        description: The test config within the job.
      - name: branch
        data_type: varchar
        description: The branch.
      - name: commit
        data_type: varchar
        description: The commit that was judged.
      - name: kind
        data_type: varchar
        description: What the row is about, such as `case` for a failed test.
      - name: name
        data_type: varchar
        description: The test, file or benchmark.
      - name: verdict
        data_type: varchar
        description: Its verdict, such as `failed` or `broken on main`.
      - name: reason
        data_type: varchar
        description: The gist of its message, and the evidence for the verdict.
      - name: passes
        data_type: boolean
        description: Whether `--fail-on-new` lets it pass.
      - name: message
        data_type: varchar
        description: What a failed test said.
      - name: evidence
        data_type: varchar
        description: Why it has this verdict.
      - name: owners
        data_type: varchar[]
        description: Its owners, from CODEOWNERS.
      - name: place
        data_type: varchar
        description: Its job and config, or its suite, device and shape.
      - name: metric
        data_type: varchar
        description: The metric, unless it is a time.
      - name: baseline
        data_type: double
        description: Main's level.
      - name: value
        data_type: double
        description: What the run measured.
      - name: unit
        data_type: varchar
        description: The unit of those two.
      - name: test_file
        data_type: varchar
        description: A failed test's file.
      - name: test_class
        data_type: varchar
        description: Its `classname`.
      - name: test_name
        data_type: varchar
        description: Its own name.
      - name: run_on
        data_type: date
        description: The day on which the run began.
      - name: run_key
        data_type: varchar
        description: Joins a run of tests to `runs`.
      - name: row_number
        data_type: bigint
        description: Its place in the run's list, in which the worst come first.
