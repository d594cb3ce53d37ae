"""From the dbt marts onward: plans, the published warehouse, and what is made from it."""

from collections.abc import Callable, Iterable, Iterator

import dagster as dg

from laptime.core.schemas import RUN_VERDICTS, SHARD_PLANS, Table
from laptime.core.schemas.bookkeeping import PLANS
from laptime.explorer import stamp
from laptime.explorer.page import write_report
from laptime.exports import publishing, upkeep
from laptime.orchestration.names import BUCKET, EXPORTS, REPORT, WAREHOUSE, raw_key
from laptime.warehouse.build.lineage import PYTHON_MART_PARENTS
from laptime.warehouse.writer import Writer
from laptime_assets.conventions import (
    Event,
    column_schema,
    is_changes_only,
    unchanged,
    unpublished_note,
)
from laptime_assets.resources import WriterResource


def _python_mart(
    mart: Table, build: Callable[[Writer, bool], int], *other_parents: dg.AssetKey
) -> dg.AssetsDefinition:
    """`build` hears whether only changes are wanted, and returns the mart's rows."""

    @dg.asset(
        key=["marts", mart.name],
        deps=[*other_parents, *(dg.AssetKey(["marts", n]) for n in PYTHON_MART_PARENTS[mart.name])],
        description=mart.description,
        metadata=column_schema(mart.fields),
        group_name="marts",
        kinds={"python", "duckdb"},
    )
    def python_mart(context: dg.AssetExecutionContext, writer: WriterResource) -> Iterator[Event]:
        if is_changes_only(context) and mart.name not in writer.stale_models():
            yield unchanged(context, context.asset_key)
        else:
            row_count = build(writer, is_changes_only(context))
            metadata = {"dagster/row_count": row_count, **unpublished_note(context)}
            yield dg.MaterializeResult(metadata=metadata)

    return python_mart


shard_plans = _python_mart(SHARD_PLANS, lambda writer, _: writer.plan_shards(), raw_key(PLANS.name))
run_verdicts = _python_mart(RUN_VERDICTS, Writer.judge_runs)


def warehouse_asset(marts: Iterable[dg.AssetKey]) -> dg.AssetsDefinition:
    @dg.asset(key=WAREHOUSE, deps=list(marts), group_name="published", kinds={"duckdb"})
    def warehouse(context: dg.AssetExecutionContext, writer: WriterResource) -> Iterator[Event]:
        """`warehouse.duckdb`: the marts in a read-only file, which is swapped in whole."""
        if is_changes_only(context) and not writer.needs_publishing():
            context.log.info("Nothing is new, so the published warehouse stands.")
            yield unchanged(context, WAREHOUSE)
            return
        database = writer.publish()
        megabytes = round(database.stat().st_size / 1e6, 1)
        yield dg.MaterializeResult(
            metadata={"path": dg.MetadataValue.path(database), "megabytes": megabytes}
        )

    return warehouse


@dg.asset(key=EXPORTS, deps=[WAREHOUSE], group_name="published")
def exports(context: dg.AssetExecutionContext, writer: WriterResource) -> Iterator[Event]:
    """`exports/`: plan files, skip lists and test times for CI, and any configured marts."""
    if is_changes_only(context) and upkeep.are_current(writer.home, writer.settings):
        yield unchanged(context, EXPORTS)
    else:
        written = upkeep.refresh(writer.home, writer.settings)
        path = dg.MetadataValue.path(writer.home.exports)
        yield dg.MaterializeResult(metadata={"path": path, "files": len(written)})


@dg.asset(key=REPORT, deps=[WAREHOUSE], group_name="published")
def report(context: dg.AssetExecutionContext, writer: WriterResource) -> Iterator[Event]:
    """`report/index.html`: the explorer, a static site that works offline."""
    if is_changes_only(context) and stamp.is_current(writer.home):
        yield unchanged(context, REPORT)
    else:
        path = write_report(writer.home)
        links = {"path": dg.MetadataValue.path(path), "link": dg.MetadataValue.url(path.as_uri())}
        yield dg.MaterializeResult(metadata=links)


@dg.asset(key=BUCKET, deps=[EXPORTS, REPORT], group_name="published", output_required=False)
def bucket(context: dg.AssetExecutionContext, writer: WriterResource) -> Iterator[Event]:
    """The exports and the report, in the bucket that `[publish]` names in `laptime.toml`."""
    url = writer.settings.publish.url
    if not url:
        context.log.info("There is no bucket to upload to.")
    elif not is_changes_only(context) or publishing.is_due(writer.home, writer.settings):
        uploaded = publishing.upload(writer.home, writer.settings)
        yield dg.MaterializeResult(metadata={"url": url, "uploaded_files": uploaded})
