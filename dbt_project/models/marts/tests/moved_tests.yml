models:
  - name: moved_tests
    description: >-
      The tests of a class whose file has been renamed or moved on main. They keep their history.
    data_tests:
      - has_grain:
          name: moved_tests_grain
          arguments:
            columns: [project, test_file, test_class, former_file, former_class]
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: test_file
        data_type: varchar
        description: Their file now.
      - name: test_class
        data_type: varchar
        description: Their `classname` now.
      - name: former_file
        data_type: varchar
        description: A file that they were in.
      - name: former_class
        data_type: varchar
        description: Their `classname` there.
      - name: is_whole_file
        data_type: boolean
        description: Whether the two files have most of their tests in common.
      - name: test_count
        data_type: bigint
        description: How many tests moved.
