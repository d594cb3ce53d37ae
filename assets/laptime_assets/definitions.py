"""The module that `workspace.yaml` names. `LAPTIME_HOME` chooses the home folder."""

import gc

# Importing dbt makes millions of objects, and little garbage to look for.
gc.set_threshold(100_000)

import dagster as dg  # noqa: E402

from laptime_assets.factory import make_definitions  # noqa: E402

# With this executor a selection of assets takes the lock and starts up once, as the jobs do.
defs = dg.Definitions.merge(make_definitions(), dg.Definitions(executor=dg.in_process_executor))
