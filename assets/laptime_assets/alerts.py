"""Notifications: of new findings, and of failed runs."""

from collections.abc import Iterator
from contextlib import suppress

import dagster as dg

from laptime.core.errors import LaptimeError
from laptime.notifications.notifier import announce, open_notifier
from laptime.orchestration.names import NOTIFICATIONS, WAREHOUSE
from laptime_assets.conventions import Event
from laptime_assets.resources import WriterResource


@dg.multi_asset(
    specs=[
        dg.AssetSpec(
            NOTIFICATIONS,
            deps=[WAREHOUSE],
            description="Each new finding, breakage and flake, sent to the webhook once.",
            group_name="published",
            skippable=True,
        )
    ],
    check_specs=[dg.AssetCheckSpec("delivered", asset=NOTIFICATIONS)],
    can_subset=True,
)
def notifications(context: dg.AssetExecutionContext, writer: WriterResource) -> Iterator[Event]:
    sent = announce(writer.home)
    if not sent.had_messages:
        context.log.info("There is nothing to send, or no webhook to send it to.")
        return
    if context.selected_asset_keys and not sent.failure:
        yield dg.MaterializeResult(metadata={"new_findings": sent.new_findings})
    if context.selected_asset_check_keys:
        yield dg.AssetCheckResult(
            passed=not sent.failure, description=sent.failure, severity=dg.AssetCheckSeverity.WARN
        )


@dg.failure_hook(required_resource_keys={"home"})
def notify_of_failure(context: dg.HookContext) -> None:
    """A hook, not a sensor, so that it also works with no daemon running."""
    with open_notifier(context.resources.home) as notifier, suppress(LaptimeError):
        notifier.queue_failure(f"{context.op.name}: {context.op_exception}")
        notifier.deliver()
