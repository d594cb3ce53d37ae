"""The published warehouse, and what is made from it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from typing import Any

import dagster as dg

from laptime.core.cluster import connect
from laptime.core.errors import LaptimeError
from laptime.core.settings import Settings
from laptime.explorer import stamp
from laptime.explorer.page import write_report
from laptime.exports import upkeep
from laptime.notifications.notifier import announce, open_notifier
from laptime.orchestration.names import (
    ARCHIVE,
    BUCKET,
    DAILY_JOB,
    EXPORTS,
    NOTIFICATIONS,
    REPORT,
    REPUBLISH_JOB,
    WAREHOUSE,
)
from laptime.warehouse.writer import Writer
from laptime_assets.events import Event
from laptime_assets.models import build
from laptime_assets.raw import load_pending
from laptime_assets.resources import WriterResource

_TEAM_CHECK = dg.AssetCheckSpec(
    "team_models", asset=WAREHOUSE, description="The home's own models and tests all pass."
)
_DELIVERY_CHECK = dg.AssetCheckSpec("delivered", asset=NOTIFICATIONS)
_DESCRIPTIONS = {
    WAREHOUSE: "`warehouse.duckdb`: the marts in a read-only file, which is swapped in whole. "
    "Whatever is out of date upstream is loaded and built first.",
    EXPORTS: "`exports/`: plan files, skip lists and test times for CI, and any configured marts.",
    REPORT: "`report/index.html`: the explorer, a static site that works offline.",
    BUCKET: "The exports and the report, in the bucket that `[publish]` names in `laptime.toml`.",
    NOTIFICATIONS: "Each new finding, breakage and flake, sent to the webhook once.",
}


def published_assets(settings: Settings, marts: Iterable[dg.AssetKey]) -> dg.AssetsDefinition:
    """One step, since Dagster would skip the others whenever the warehouse has nothing new."""
    parents = {WAREHOUSE: [ARCHIVE, *marts], EXPORTS: [WAREHOUSE], REPORT: [WAREHOUSE]}
    checks = [_TEAM_CHECK]
    if settings.publish.url:
        parents[BUCKET] = [EXPORTS, REPORT]
    if settings.notifications.is_on:
        parents[NOTIFICATIONS] = [WAREHOUSE]
        checks.append(_DELIVERY_CHECK)
    specs = [
        dg.AssetSpec(key, deps=deps, description=_DESCRIPTIONS[key], skippable=True)
        for key, deps in parents.items()
    ]

    @dg.multi_asset(specs=specs, check_specs=checks, group_name="published", can_subset=True)
    def publish(context: dg.AssetExecutionContext, laptime: WriterResource) -> Iterator[Event]:
        selected, checked = context.selected_asset_keys, context.selected_asset_check_keys
        # The jobs skip what is up to date. A person in the UI gets all that they select.
        is_forced = context.job_name not in (DAILY_JOB, REPUBLISH_JOB)
        if WAREHOUSE in selected:
            yield from _warehouse(context, laptime, is_forced)
        if _TEAM_CHECK.key in checked:
            yield _result(_TEAM_CHECK, "\n\n".join(laptime.team_failures()))
        # What follows reads the published file, and needs the memory.
        laptime.databases.release()
        if NOTIFICATIONS in selected or _DELIVERY_CHECK.key in checked:
            sent = announce(laptime.home)
            if NOTIFICATIONS in selected and (is_forced or sent.had_messages) and not sent.failure:
                yield _made(NOTIFICATIONS, new_findings=sent.new_findings)
            if _DELIVERY_CHECK.key in checked:
                yield _result(_DELIVERY_CHECK, sent.failure)
        errors: list[str] = []
        for key, make in _OUTPUTS.items():
            try:
                if key in selected and not (errors and key == BUCKET):
                    yield from make(laptime, is_forced)
            except LaptimeError as error:
                errors.append(str(error))
        if errors:
            raise LaptimeError("\n".join(errors))

    return publish


def _warehouse(
    context: dg.AssetExecutionContext, writer: Writer, is_forced: bool
) -> Iterator[Event]:
    yield from load_pending(writer)
    yield from build(context, writer, writer.stale())
    if not (is_forced or writer.needs_publishing()):
        context.log.info("Nothing is new, so the published warehouse stands.")
        return
    database = writer.publish()
    megabytes = round(database.stat().st_size / 1e6, 1)
    yield _made(WAREHOUSE, path=dg.MetadataValue.path(database), megabytes=megabytes)
    if writer.has_team_failed:
        with open_notifier(writer.home) as notifier:
            notifier.queue_failure("\n".join(writer.team_failures()))


def _exports(writer: Writer, is_forced: bool) -> Iterator[Event]:
    if is_forced or not upkeep.are_current(writer.home, writer.settings):
        written = upkeep.refresh(writer.home, writer.settings)
        yield _made(EXPORTS, path=dg.MetadataValue.path(writer.home.exports), files=len(written))


def _report(writer: Writer, is_forced: bool) -> Iterator[Event]:
    if is_forced or not stamp.is_current(writer.home):
        home, settings = writer.home, writer.settings.cluster
        is_remote = settings.scheduler and writer.partitions.numbers()
        writer.databases.release()
        with connect(home, settings) if is_remote else nullcontext() as cluster:
            path = write_report(home, cluster=cluster)
        link = dg.MetadataValue.url(path.as_uri())
        yield _made(REPORT, path=dg.MetadataValue.path(path), link=link)


def _bucket(writer: Writer, is_forced: bool) -> Iterator[Event]:
    if is_forced or upkeep.is_upload_due(writer.home, writer.settings):
        uploaded = upkeep.upload(writer.home, writer.settings)
        yield _made(BUCKET, url=writer.settings.publish.url, uploaded_files=uploaded)


_OUTPUTS: dict[dg.AssetKey, Callable[[Writer, bool], Iterator[Event]]] = {
    EXPORTS: _exports,
    REPORT: _report,
    BUCKET: _bucket,
}


def _made(key: dg.AssetKey, **metadata: Any) -> dg.MaterializeResult[None]:
    return dg.MaterializeResult(asset_key=key, metadata=metadata)


def _result(check: dg.AssetCheckSpec, failure: str | None) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        asset_key=check.asset_key,
        check_name=check.name,
        passed=not failure,
        description=failure or None,
    )
