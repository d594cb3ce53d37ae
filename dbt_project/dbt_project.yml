name: laptime
profile: laptime

flags:
  send_anonymous_usage_stats: false
  use_colors: false
  require_generic_test_arguments_property: true

# The workings of the models. What users may change is in laptime.toml.
vars:
  # A weight leans this far from the last time toward the highest recent one. A shard waits for
  # its slowest file, so guessing low costs more than guessing high.
  weight_lean: 0.6
  weight_recent_measurements: 4
  # Runs that a new level must hold. Blips of one or two runs are common.
  confirm_runs: 3
  # Runs that a small step must hold. Machines have moods of a few percent that last for days.
  small_step_runs: 8
  # Runs that a step must hold if its series has spiked nearly as far three times or more.
  spiky_step_runs: 12
  # Runs on each side that are compared in the search for small steps and creep.
  candidate_runs: 16
  # Real noise wanders, so runs beyond this many add no certainty about a level.
  max_effective_runs: 32
  # No series is taken to be steadier than this, so that a constant one can be judged.
  min_noise: 0.002
  # The noise assumed of a new series that has too few neighbours to go by.
  default_noise: 0.02
  # A series that has been missing this long, while its project went on, has vanished.
  vanished_after_days: 30
  # Slowdowns of one test file that start this close together are taken to have one cause.
  same_cause_days: 3
  # Fewer series than this can move together by chance, or through one real regression.
  min_shift_series: 10

models:
  laptime:
    +post-hook: "{{ log_row_count() }}"
    staging:
      +schema: staging
      +materialized: view
    intermediate:
      +schema: intermediate
      +materialized: table
      kernel_detection: &by_project
        +materialized: incremental
        +incremental_strategy: append
      test_detection: *by_project
    marts:
      +schema: marts
      +materialized: table
      +on_schema_change: fail
      +contract: {enforced: true}
      +persist_docs: {relation: true, columns: true}
