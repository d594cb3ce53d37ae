# The `dbt_project.yml` of the package that laptime makes of a team's `<home>/models/`.
name: team

models:
  team:
    +database: draft
    +schema: marts
    +materialized: table
    +persist_docs: {relation: true, columns: true}
