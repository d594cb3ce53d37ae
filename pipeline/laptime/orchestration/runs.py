"""Starts a Dagster run in this process."""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import dagster as dg

from laptime.core import progress
from laptime.core.errors import LaptimeError, shortage
from laptime.intake.sources.pull import Pulled
from laptime.orchestration import run_history
from laptime.orchestration.names import BUCKET, DAILY_JOB, FACTORY, REPUBLISH_JOB, WAREHOUSE
from laptime.warehouse.writer import Writer


@dataclass(frozen=True)
class RunOutcome:
    errors: list[str]
    """Why the run stopped. Empty if it finished."""
    has_published: bool
    upload: Mapping[str, Any] | None
    """The metadata of the asset `bucket`, if the run materialized it."""


def catch_up(writer: Writer, pulled: Pulled | None, verbose: bool) -> RunOutcome:
    """Run the daily job on what has been pulled, or else from the archive alone.

    It is recorded in the instance that `laptime ui` shows.
    """
    home = writer.home
    loggers = {"console": {"config": {"log_level": "DEBUG" if verbose else "CRITICAL"}}}
    with run_history.explaining_storage_faults(home), run_history.instance_of(home) as instance:
        held = {"laptime": writer, "laptime_pulled": pulled}
        definitions = importlib.import_module(FACTORY).make_definitions(home.root, held)
        progress.report("Starting the run")
        run_history.fail_abandoned(instance)
        run_history.prune(home, instance, writer.settings.storage.keep_runs_days)
        job: dg.JobDefinition = definitions.resolve_job_def(DAILY_JOB if pulled else REPUBLISH_JOB)
        result = job.execute_in_process(
            run_config={"loggers": loggers},
            instance=instance,
            tags=run_history.process_tag(),
            raise_on_error=False,
        )
    failures = [e for e in result.all_events if e.is_step_failure or e.is_resource_init_failure]
    errors = [_root_cause(event) for event in failures]
    if not result.success and not errors:
        errors = ["The run was interrupted."]
    made = {
        event.asset_key: {
            name: entry.value for name, entry in event.materialization.metadata.items()
        }
        for event in result.get_asset_materialization_events()
    }
    return RunOutcome(errors, WAREHOUSE in made, made.get(BUCKET))


def _root_cause(event: dg.DagsterEvent) -> str:
    error = getattr(event.event_specific_data, "error", None)
    while error and error.cause and error.cls_name != LaptimeError.__name__:
        error = error.cause
    if error is None:
        return str(event.message)
    message = str(error.message).strip()
    own = f"{LaptimeError.__module__}.{LaptimeError.__name__}: "
    return message.removeprefix(own) if message.startswith(own) else shortage(message) or message
