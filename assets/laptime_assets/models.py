"""dbt's models as assets, and its tests as their checks."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import dagster as dg
from dagster_dbt import (
    DagsterDbtTranslator,
    DbtCliInvocation,
    DbtCliResource,
    dbt_assets,
)

from laptime.core import progress
from laptime.warehouse.build import dbt
from laptime.warehouse.build.failures import explain_failure
from laptime.warehouse.writer import Writer
from laptime_assets.conventions import is_changes_only, unchanged, unpublished_note
from laptime_assets.dbt_cli import keeping_log
from laptime_assets.resources import WriterResource

_BUILD = ("build", "--exclude-resource-type", "unit_test", "--no-write-json")
# What the macro `log_row_count` says.
_ROW_COUNT = re.compile(r"Rows in (?P<model>\w+): (?P<rows>\d+)")


class Translator(DagsterDbtTranslator):
    """Groups models by layer, and describes them without their SQL."""

    def get_group_name(self, dbt_resource_props: Mapping[str, Any]) -> str:
        return str(dbt_resource_props["schema"])

    def get_description(self, dbt_resource_props: Mapping[str, Any]) -> str:
        return str(dbt_resource_props["description"])


def model_assets(manifest: dbt.Manifest) -> dg.AssetsDefinition:
    @dbt_assets(manifest=manifest, dagster_dbt_translator=Translator())
    def transform(
        context: dg.AssetExecutionContext,
        writer: WriterResource,
        dbt_cli: dg.ResourceParam[Any],
    ) -> Iterator[Any]:
        keys = {key.path[-1]: key for key in context.selected_asset_keys}
        current = keys.keys() - writer.stale_models() if is_changes_only(context) else set()
        for name in writer.lineage.in_order(current):
            yield unchanged(context, keys[name])
        if keys and keys.keys() == current:
            context.log.info("Nothing that these models read has changed, so none is built.")
            return
        progress.report("Building the marts")
        writer.prepare_build()
        writer.databases.release()
        with keeping_log() as log:
            invocation = _start(context, writer, dbt_cli, current)
            try:
                yield from _events(context, writer, invocation)
            finally:
                # If recording fails, dbt must not be left blocked on its log and holding its lock.
                invocation.process.kill()
        # For the UI alone: the terminal has had each line already.
        context.instance.report_engine_event(
            log.getvalue(), context.run, step_key=context.op_execution_context.op.name
        )
        if not invocation.is_successful():
            raise explain_failure(writer, _errors(invocation, log.getvalue()))
        if lagging := writer.lineage.in_order(writer.stale_models() & keys.keys()):
            context.log.warning(
                f"Still out of date, for want of a test or a parent: {', '.join(lagging)}."
            )

    return transform


def _start(
    context: dg.AssetExecutionContext, writer: Writer, dbt_cli: DbtCliResource, left_out: set[str]
) -> DbtCliInvocation:
    exclusion = ["--exclude", " ".join(sorted(left_out))] if left_out else []
    return dbt_cli.cli(
        [*_BUILD, *exclusion],
        context=context,
        raise_on_error=False,
        target_path=dbt.target_dir(writer.home),
    )


def _events(
    context: dg.AssetExecutionContext, writer: Writer, invocation: DbtCliInvocation
) -> Iterator[Any]:
    """Dagster's event for each model and test as it ends. The writer then learns how they fared."""
    metadata = unpublished_note(context)
    row_count: dict[str, int] = {}
    passed: dict[str, bool] = {}
    for message in invocation.stream_raw_events():
        data = message.raw_event["data"]
        if counted := _ROW_COUNT.fullmatch(str(message)):
            row_count = {"dagster/row_count": int(counted["rows"])}
        elif message.is_result_event:
            node = data["node_info"]
            passed[node["node_name"]] = node["node_status"] in ("success", "pass")
            progress.report(
                "Building the marts", data["index"], data.get("total") or data["num_models"]
            )
            for event in message.to_default_asset_events(
                invocation.manifest, invocation.dagster_dbt_translator, context
            ):
                if isinstance(event, dg.Output):
                    event = event.with_metadata({**event.metadata, **row_count, **metadata})
                yield event
            row_count = {}
    invocation.process.wait()
    writer.record_results(passed)


def _errors(invocation: DbtCliInvocation, log: str) -> list[str]:
    _, _, errors = str(invocation.get_error()).partition("Errors parsed from dbt logs:")
    ending = [*log.splitlines()[-5:], f"dbt ended with status {invocation.process.returncode}."]
    return [line for line in errors.splitlines() if line.strip()] or ending
