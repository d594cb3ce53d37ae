from collections.abc import Iterator

import dagster as dg

from laptime.core import progress
from laptime.core.home import Home
from laptime.intake.sources.pull import Pulled
from laptime.orchestration import run_history
from laptime.warehouse.writer import Writer, open_writer

WriterResource = dg.ResourceParam[Writer]
PulledResource = dg.ResourceParam[Pulled | None]
"""`laptime run` pulls first, to learn whether it needs Dagster. The run records that pull."""


def writer_resource(home: Home) -> dg.ResourceDefinition:
    """Holds the warehouse's lock for a whole run. A command passes in the writer that it holds."""

    @dg.resource
    def writer(context: dg.InitResourceContext) -> Iterator[Writer]:
        assert context.instance and context.log
        with progress.sending_to(progress.Lines(context.log.log)), open_writer(home) as opened:
            run_history.prune(home, context.instance, opened.settings.storage.keep_runs_days)
            yield opened

    return writer
