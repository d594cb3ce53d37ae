"""laptime's Dagster definitions. Only `definitions` and `factory.make_definitions` are public."""
