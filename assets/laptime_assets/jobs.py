"""The jobs that publish, and the hook that tells of a failed run."""

from contextlib import suppress
from typing import Any

import dagster as dg

from laptime.core.errors import LaptimeError
from laptime.notifications.notifier import open_notifier


@dg.failure_hook(required_resource_keys={"laptime_home"})
def notify_of_failure(context: dg.HookContext) -> None:
    """A hook, not a sensor, so that it also works with no daemon running."""
    run = context.instance.get_run_by_id(context.run_id)
    if run and run.status in (dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED):
        return
    with open_notifier(context.resources.laptime_home) as notifier, suppress(LaptimeError):
        notifier.queue_failure(f"{context.op.name}: {context.op_exception}")
        notifier.deliver()


def publishing_job(name: str, description: str, *assets: dg.AssetsDefinition) -> Any:
    """Which tables and models are out of date shows only during the run, so these jobs select none
    of them. The asset `warehouse` brings them up to date, and records that on each."""
    return dg.define_asset_job(
        name,
        assets,
        description=description,
        hooks={notify_of_failure},
        # One process holds the lock from first step to last, and starts up only once.
        executor_def=dg.in_process_executor,
    )
