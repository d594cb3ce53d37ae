models:
  - name: stg_raw__loads
    description: Loads, with the snapshot that counts for each date and the one before it.
  - name: stg_raw__test_times
    description: Every snapshot of test times.
  - name: stg_raw__slow_tests
    description: Every list of slow tests.
  - name: stg_raw__disabled_tests
    description: Every list of disabled tests.
  - name: stg_raw__operators
    description: Every operator inventory.
  - name: stg_raw__kernel_timings
    description: Every kernel measurement, with the id of its series.
  - name: stg_raw__refusals
    description: Refused files.
  - name: stg_raw__stale_days
    description: The days that incremental models must recompute.
  - name: stg_raw__thresholds
    description: Rules for what counts as a change.
  - name: stg_raw__settings
    description: The one row of settings for tests.
