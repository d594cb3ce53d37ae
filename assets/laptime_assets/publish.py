"""Marts to the published warehouse."""

from collections.abc import Iterable

import dagster as dg

from laptime_assets.conventions import DAILY, WAREHOUSE
from laptime_assets.resources import WriterResource


def warehouse_asset(marts: Iterable[dg.AssetKey]) -> dg.AssetsDefinition:
    @dg.asset(
        key=WAREHOUSE,
        deps=list(marts),
        group_name="published",
        kinds={"duckdb"},
        freshness_policy=DAILY,
    )
    def warehouse(writer: WriterResource) -> dg.MaterializeResult[None]:
        """`warehouse.duckdb`: a read-only copy of the build database, swapped in whole."""
        database = writer.publish()
        return dg.MaterializeResult(
            metadata={
                "path": dg.MetadataValue.path(database),
                "megabytes": round(database.stat().st_size / 1e6, 1),
            }
        )

    return warehouse
