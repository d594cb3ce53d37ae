models:
  - name: stg_raw__loads
    description: Loads, with the snapshot that counts for each date and the one before it.
  - name: stg_raw__test_times
    description: Every snapshot of test times.
  - name: stg_raw__test_durations
    description: Every snapshot of pytest-split's durations.
  - name: stg_raw__test_cases
    description: Every test case of every JUnit report.
  - name: stg_raw__slow_tests
    description: Every list of slow tests.
  - name: stg_raw__disabled_tests
    description: Every list of disabled tests.
  - name: stg_raw__operators
    description: Every operator inventory.
  - name: stg_raw__kernel_timings
    description: Every kernel measurement, with the id of its series.
  - name: stg_raw__sweep_results
    description: Every operator of every sweep.
  - name: stg_raw__sweep_measurements
    description: Every case of every sweep.
  - name: stg_raw__refusals
    description: Refused files.
  - name: stg_raw__stale_days
    description: The days that incremental models must recompute.
  - name: stg_raw__acknowledgements
    description: The latest note for each acknowledged id.
  - name: stg_raw__thresholds
    description: Rules for what counts as a change.
  - name: stg_raw__settings
    description: The one row of settings for tests.

unit_tests:
  - name: a_later_snapshot_replaces_one_of_the_same_day
    model: stg_raw__loads
    given:
      - input: source('raw', 'loads')
        format: csv
        rows: |
          load_id,table_name,snapshot_scope,measured_on,arrived_at
          replaced,test_times,p,2026-01-01,2026-02-01
          first,test_times,p,2026-01-01,2026-02-03
          second,test_times,p,2026-01-02,2026-02-02
    expect:
      format: csv
      rows: |
        load_id,is_current,is_latest,previous_load_id
        replaced,false,false,
        first,true,false,
        second,true,true,first
