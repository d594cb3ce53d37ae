models:
  - name: main_states
    description: >-
      How each of main's runs ended, in one word.
    data_tests:
      - has_grain:
          name: main_states_grain
          arguments:
            columns: [run_key]
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: job
        data_type: varchar
        description: The CI job.
      - name: config
        data_type: varchar
        description: The test config within the job.
      - name: run_key
        data_type: varchar
        description: Joins it to `runs`.
      - name: run_id
        data_type: varchar
        description: The run.
      - name: run_on
        data_type: date
        description: The day on which it began.
      - name: started_at
        data_type: timestamp
        description: When it began, in UTC.
      - name: commit
        data_type: varchar
        description: The commit that it tested, if known.
      - name: position
        data_type: bigint
        description: >-
          Its place among the runs of all the project's jobs, in the order of their commits.
      - name: state
        data_type: varchar
        description: >-
          `newly red` if anything fails that did not in the job's last whole run; `still red`;
          `partial` if tests were lost or cannot be read; `flaky` if its only failures passed on a
          retry, or are lone ones of a flaky test; or `green`.
      - name: has_passed
        data_type: boolean
        description: Whether it is complete, and no failure or fault stands.
      - name: new_count
        data_type: bigint
        description: Its failures that are new.
      - name: old_count
        data_type: bigint
        description: Those that are not.
      - name: flake_count
        data_type: bigint
        description: Its flakes.
      - name: subject
        data_type: varchar
        description: The first line of its commit's message. It needs the project's `repository`.
      - name: commit_number
        data_type: bigint
        description: >-
          Likewise, its commit's number among those that main has ended at. Only differences mean
          anything.
      - name: build
        data_type: varchar
        description: >-
          What it shares with other jobs' runs of the same code: its commit, or else its id and day.
      - name: fault
        data_type: varchar
        description: The cause of one of its `faults`, if it has any that no retry has replaced.
