"""The names by which the library and the code location know the same things."""

import dagster as dg

CODE_LOCATION = "laptime_assets.definitions"
FACTORY = "laptime_assets.factory"
DAILY_JOB = "daily"
REPUBLISH_JOB = "republish"

INBOX = dg.AssetKey(["sources", "inbox"])
ARCHIVE = dg.AssetKey("archive")
SWEEP = dg.AssetKey("sweep")
BISECTION = dg.AssetKey("bisection")
WAREHOUSE = dg.AssetKey("warehouse")
EXPORTS = dg.AssetKey("exports")
REPORT = dg.AssetKey("report")
BUCKET = dg.AssetKey("bucket")
NOTIFICATIONS = dg.AssetKey("notifications")


def source_key(name: str) -> dg.AssetKey:
    return dg.AssetKey(["sources", name])


def raw_key(table_name: str) -> dg.AssetKey:
    return dg.AssetKey(["raw", table_name])
