"""Publishes acknowledgements and experiments without starting Dagster or dbt."""

import duckdb

from laptime.core import progress
from laptime.core.schemas.bookkeeping import ACKNOWLEDGEMENTS
from laptime.warehouse.writer import Writer


def publish_acknowledgements(writer: Writer) -> bool:
    """False if that takes a whole run, as it does after an upgrade or a failed build."""
    if writer.needs_publishing():
        return False
    writer.load_bookkeeping([ACKNOWLEDGEMENTS])
    try:
        writer.build_in_process(writer.stale_models())
    except (FileNotFoundError, duckdb.ParserException) as error:
        progress.log.debug("dbt's compiled SQL is missing or cut short: %s", error)
        return False
    writer.publish()
    return True
