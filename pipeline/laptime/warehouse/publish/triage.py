"""Publishes acknowledgements without starting Dagster or dbt."""

from laptime.core.schemas.bookkeeping import ACKNOWLEDGEMENTS
from laptime.warehouse.build.dbt import NodeResult
from laptime.warehouse.writer import Writer


def publish_acknowledgements(writer: Writer) -> bool:
    """False if that takes a whole run: after an upgrade or a failed build, or for a team's model.

    All of laptime's own models that read acknowledgements are views, which need no build.
    """
    if writer.needs_publishing():
        return False
    writer.load_bookkeeping([ACKNOWLEDGEMENTS])
    stale = writer.stale()
    if stale & writer.lineage.teams:
        return False
    writer.record_results(dict.fromkeys(stale, NodeResult("success", "")))
    writer.publish()
    return True
