models:
  - name: owner_rules
    description: >-
      A line of the CODEOWNERS on a project's main branch. In each section, the last one that
      matches a path wins.
    data_tests:
      - has_grain:
          name: owner_rules_grain
          arguments:
            columns: [project, line]
    columns:
      - name: project
        data_type: varchar
        description: '{{ doc("project") }}'
      - name: line
        data_type: bigint
        description: Its number in the file.
      - name: pattern
        data_type: varchar
        description: The paths that it is for.
      - name: owners
        data_type: varchar[]
        description: Their owners.
      - name: section
        data_type: varchar
        description: GitLab's section that it is in, or empty.
      - name: is_exclusion
        data_type: boolean
        description: Whether it takes its paths out of that section.
      - name: regex
        data_type: varchar
        description: Its pattern, as a regular expression.
