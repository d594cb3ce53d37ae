"""Sources to archive."""

from collections.abc import Iterator
from datetime import timedelta

import dagster as dg

from laptime.archive.loads import Archive
from laptime.core.hashing import short_hash
from laptime.core.settings import Settings
from laptime.intake import projects
from laptime.intake.sources.finished import MIN_SETTLE_S
from laptime.intake.sources.pull import drop_unconfigured, pull_all
from laptime.notifications.notifier import open_notifier
from laptime.orchestration.names import ARCHIVE, BISECTION, INBOX, SWEEP, source_key
from laptime_assets.events import Event
from laptime_assets.resources import PulledResource, WriterResource

_PULL_CHECK = "pulled"
# A day, and some slack for a slow or late run.
_DAILY = dg.FreshnessPolicy.time_window(
    fail_window=timedelta(hours=48), warn_window=timedelta(hours=26)
)


class PullConfig(dg.Config):
    inbox_settle_s: int = MIN_SETTLE_S
    """Leave files in the inbox that changed more recently than this."""


def intake_assets(settings: Settings) -> dg.AssetsDefinition:
    """One step for all sources: a dead one goes stale, and the archive is updated all the same."""
    sources = {source_key(source.key): source for source in settings.sources}
    descriptions = {
        key: f"Files for the project {source.project}, from `{source.address}`."
        for key, source in sources.items()
    } | {INBOX: "Files dropped in `inbox/<project>/`."}
    addresses = {key: {"address": source.address} for key, source in sources.items()}
    specs = [
        dg.AssetSpec(
            key,
            description=text,
            metadata=addresses.get(key),
            freshness_policy=_DAILY,
            skippable=True,
        )
        for key, text in descriptions.items()
    ]
    archive = dg.AssetSpec(
        ARCHIVE,
        deps=[*descriptions, SWEEP, BISECTION],
        description="Every accepted file, byte for byte, with its labels and its rows.",
    )

    @dg.multi_asset(
        specs=[*specs, archive],
        check_specs=[dg.AssetCheckSpec(_PULL_CHECK, asset=key) for key in sources],
        group_name="sources",
        can_subset=True,
    )
    def pull(
        context: dg.AssetExecutionContext,
        config: PullConfig,
        laptime: WriterResource,
        laptime_pulled: PulledResource,
    ) -> Iterator[Event]:
        writer, pulled, selected = laptime, laptime_pulled, context.selected_asset_keys
        checked = {key.asset_key for key in context.selected_asset_check_keys}
        wanted = {key: source for key, source in sources.items() if key in selected | checked}
        if not pulled:
            drop_unconfigured(writer.home, writer.settings.sources)
            settle_s = config.inbox_settle_s if INBOX in selected else None
            pulled = pull_all(writer.home, list(wanted.values()), settle_s)
            projects.keep_up(writer.home, writer.settings)
        for key, source in wanted.items():
            failure = pulled.failures.get(source.key)
            if key in selected and not failure:
                yield dg.MaterializeResult(asset_key=key)
            if key in checked:
                yield dg.AssetCheckResult(asset_key=key, passed=not failure, description=failure)
        if INBOX in selected:
            yield dg.MaterializeResult(asset_key=INBOX)

        receipt = pulled.receipt
        if failures := [*pulled.failures.values(), *(f"Refused {r}" for r in receipt.refused)]:
            with open_notifier(writer.home) as notifier:
                notifier.queue_failure("\n".join(failures))
        for warning in receipt.warnings:
            context.log.warning(warning)
        if ARCHIVE in selected:
            ids = sorted(Archive(writer.home).ids())
            yield dg.MaterializeResult(
                asset_key=ARCHIVE,
                metadata={"accepted": len(receipt.accepted), "files": len(ids)},
                # With the same version, Dagster does not take the raw tables to be out of date.
                data_version=dg.DataVersion(short_hash(ids)),
            )

    return pull
