models:
  - name: shard_plans
    description: A test file, or a piece of one, in a plan that `laptime.toml` asks for.
    config:
      # dbt checks no contract of a Python model. Its table is made from these types.
      contract: {enforced: false}
    columns:
      - name: project
        data_type: varchar
        description: The project. Projects never mix.
      - name: job
        data_type: varchar
        description: The CI job.
      - name: config
        data_type: varchar
        description: The test config within the job.
      - name: plan_name
        data_type: varchar
        description: The plan's name in `laptime.toml`.
      - name: plan_id
        data_type: varchar
        description: The id in the plan's file, which pytest-laptime prints.
      - name: shard_count
        data_type: bigint
        description: How many shards the plan has.
      - name: shard_index
        data_type: bigint
        description: The shard that runs it, from 1.
      - name: test_file
        data_type: varchar
        description: The test file.
      - name: piece
        data_type: bigint
        description: Which piece of the file this is, from 1.
      - name: pieces
        data_type: bigint
        description: How many pieces the file is cut into.
      - name: predicted_s
        data_type: double
        description: Seconds that the piece should take.
      - name: lane
        data_type: bigint
        description: The lane that should run it, from 1; 0 if it runs alone.
      - name: start_s
        data_type: double
        description: Seconds into the shard at which it should start.
