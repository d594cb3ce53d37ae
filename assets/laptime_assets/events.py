"""Recording work on assets, whether or not the run selected them."""

from collections.abc import Iterable, Iterator
from typing import Any

import dagster as dg

from laptime.orchestration.names import WAREHOUSE

Logged = dg.AssetMaterialization | dg.AssetCheckEvaluation | dg.AssetObservation
Event = Logged | dg.MaterializeResult[None] | dg.AssetCheckResult

_NOT_PUBLISHED = (
    "Not published: this run leaves out `warehouse`, so readers still see the old marts. The next "
    "daily run or `laptime run` publishes this."
)


def as_results(context: dg.AssetExecutionContext, records: Iterable[Logged]) -> Iterator[Event]:
    """Dagster wants results for what a step was asked for, and plain records for the rest."""
    note = unpublished_note(context)
    assets, checks = context.selected_asset_keys, context.selected_asset_check_keys
    for record in records:
        if isinstance(record, dg.AssetCheckEvaluation) and record.asset_check_key in checks:
            yield dg.AssetCheckResult(
                asset_key=record.asset_key,
                check_name=record.check_name,
                passed=record.passed,
                severity=record.severity,
                description=record.description,
                metadata=record.metadata,
            )
        elif isinstance(record, dg.AssetMaterialization) and record.asset_key in assets:
            metadata = {**record.metadata, **note}
            yield dg.MaterializeResult(asset_key=record.asset_key, metadata=metadata)
        else:
            yield record


def will_publish(context: dg.AssetExecutionContext) -> bool:
    selected = context.run.asset_selection
    return selected is None or WAREHOUSE in selected


def unpublished_note(context: dg.AssetExecutionContext) -> dict[str, Any]:
    """Metadata for the assets of a run that will not publish them. It is logged too."""
    if will_publish(context):
        return {}
    context.log.warning(_NOT_PUBLISHED)
    return {"published": _NOT_PUBLISHED}
