"""A plan's files."""

import json

from laptime.sharding.plan import Plan


def plan_files(plan: Plan) -> dict[str, str]:
    count = len(plan.shards)
    matrix = [{"shard": i, "shards": count, "plan_id": plan.plan_id} for i in range(1, count + 1)]
    return {"plan.json": plan.to_json(), "matrix.json": json.dumps({"include": matrix}) + "\n"}
