models:
  - name: slow_tests
    description: >-
      A test that is slow now, by the project's list or by its results.
    data_tests:
      - has_grain:
          name: slow_tests_grain
          arguments:
            columns: [project, test_key]
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: test_class
        data_type: varchar
        description: '{{ doc("test_class") }}'
      - name: test_name
        data_type: varchar
        description: '{{ doc("test_name") }}'
      - name: duration_s
        data_type: double
        description: Seconds that the test takes.
      - name: test_module
        data_type: varchar
        description: '{{ doc("test_module") }}'
      - name: test_key
        data_type: varchar
        description: '{{ doc("test_key") }}'
      - name: source
        data_type: varchar
        description: >-
          `list` if the project's newest slow list has it, else `results`.
      - name: snapshot_date
        data_type: date
        description: The day of that list, or of the test's last result.

unit_tests:
  - name: a_test_near_the_threshold_does_not_flap
    model: slow_tests
    given:
      - input: ref('stg_raw__settings')
        rows: [{slow_over_s: 60, slow_release: 0.8}]
      - {input: ref('stg_raw__slow_tests'), rows: []}
      - {input: ref('stg_raw__loads'), rows: []}
      - input: ref('int_known_tests')
        format: csv
        rows: |
          project,test_file,test_class,bare_class,test_name
          p,f,C,C,dipped
          p,f,C,C,fixed
          p,f,C,C,near
      - input: ref('int_test_days')
        format: csv
        rows: |
          project,test_file,test_class,test_name,run_on,duration_s,is_skipped
          p,f,C,dipped,2026-01-01,61,false
          p,f,C,dipped,2026-01-02,55,false
          p,f,C,dipped,2026-01-03,0,true
          p,f,C,fixed,2026-01-01,61,false
          p,f,C,fixed,2026-01-02,40,false
          p,f,C,fixed,2026-01-03,55,false
          p,f,C,near,2026-01-03,59,false
    expect:
      rows: [{test_key: dipped (__main__.C), duration_s: 55}]
