models:
  - name: shard_weights
    description: >-
      The time to expect of a test file in one job and config, for the jobs and files that have
      appeared of late. The job `default` serves jobs that have no times. In a project whose many
      jobs share few files, a job has rows only for the files of jobs like it, and
      `fallback_weights` has the rest.
    data_tests:
      - has_grain:
          name: shard_weights_grain
          arguments:
            columns: [project, job, config, test_file]
      - satisfies:
          name: shard_weights_values
          arguments:
            condition: weight_s >= 0 and isfinite(weight_s)
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: job
        data_type: varchar
        description: '{{ doc("job") }}'
      - name: config
        data_type: varchar
        description: '{{ doc("config") }}'
      - name: test_file
        data_type: varchar
        description: '{{ doc("test_file") }}'
      - name: weight_s
        data_type: double
        description: >-
          Seconds to plan for. It leans from the last time toward the highest recent one.
      - name: basis
        data_type: varchar
        description: >-
          Where the weight comes from: `job_config` (the file's own times here), `same_config` (this
          config in other jobs, scaled to this job's speed) or `any_config`.
      - name: last_s
        data_type: double
        description: >-
          The file's last whole time in this job and config, for the tests that will run, if it has
          one.
      - name: last_seen_on
        data_type: date
        description: When the file last appeared in this job and config.
      - name: slowness
        data_type: double
        description: How many times as long as other jobs this one takes for the same files.
      - name: setup_s
        data_type: double
        description: >-
          The part of the weight that each piece of the file would spend again on its set-up, as
          pytest-laptime measured it.
