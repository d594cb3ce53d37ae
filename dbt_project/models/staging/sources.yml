# These tables, and their columns' meanings, are defined in `laptime.core.schemas`.
sources:
  - name: raw
    tables:
      - name: test_times
      - name: test_durations
      - name: test_cases
      - name: slow_tests
      - name: disabled_tests
      - name: operators
      - name: kernel_timings
      - name: measurements
      - name: sweep_results
      - name: sweep_measurements
      - name: faults
      - name: loads
      - name: refusals
      - name: changes
      - name: thresholds
      - name: settings
      - name: acknowledgements
      - name: projects
      - name: owner_rules
      - name: quarantine_pins
      - name: repository_files
      - name: unplaced_commits
      - name: test_commits
      - name: kernel_commits
      - name: experiments
      - name: experiment_results
