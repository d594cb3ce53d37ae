"""The planner's shards, for each plan that settings ask for."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from laptime.warehouse.build.python_marts import shard_plans

    # The planner reads these by name.
    dbt.ref("shard_weights")
    dbt.ref("fallback_weights")
    dbt.ref("test_weights")
    dbt.ref("run_reports")
    return shard_plans(session, dbt.ref("stg_raw__plans"))
