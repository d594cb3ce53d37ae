"""dbt's models as assets, and its tests as their checks."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext, redirect_stdout
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, DbtCliResource, dbt_assets

from laptime.core import progress
from laptime.core.cluster import Cluster, connect
from laptime.core.errors import LaptimeError
from laptime.core.masking import masked
from laptime.core.schemas import TABLES
from laptime.warehouse.build import dbt
from laptime.warehouse.build.failures import explain_failure
from laptime.warehouse.build.project import DbtProject
from laptime.warehouse.build.stages import Stage
from laptime.warehouse.load import counts
from laptime.warehouse.writer import Writer
from laptime_assets.events import Event, Logged, as_results, will_publish
from laptime_assets.resources import WriterResource


class Translator(DagsterDbtTranslator):
    """Groups models by layer, and describes them without their SQL."""

    def get_group_name(self, dbt_resource_props: Mapping[str, Any]) -> str:
        package, layer = dbt_resource_props["fqn"][:2]
        return str(layer if package == "laptime" else package)

    def get_description(self, dbt_resource_props: Mapping[str, Any]) -> str:
        return str(dbt_resource_props["description"] or dbt_resource_props["original_file_path"])

    def get_asset_check_spec(
        self, asset_spec: dg.AssetSpec, manifest: Mapping[str, Any], unique_id: str, project: Any
    ) -> dg.AssetCheckSpec | None:
        """A test whose name Dagster refuses still runs, and counts toward `team_models`."""
        spec = super().get_asset_check_spec(asset_spec, manifest, unique_id, project)
        return spec if spec and re.fullmatch(r"\w+", spec.name, re.ASCII) else None


TRANSLATOR = Translator()
_Outcome = tuple[Iterable[Logged], dict[str, dbt.NodeResult]]
"""Dagster's records of a step of a build, and how each node fared."""


def model_assets(project: DbtProject) -> dg.AssetsDefinition:
    @dbt_assets(manifest=project.manifest, dagster_dbt_translator=TRANSLATOR)
    def transform(context: dg.AssetExecutionContext, laptime: WriterResource) -> Iterator[Event]:
        """Builds the selected models, after any of their parents that are out of date."""
        checks = {key.name for key in context.selected_asset_check_keys}
        selected = {
            id
            for id, node in laptime.lineage.nodes.items()
            if node["name"] in checks or _key_of(node) in context.selected_asset_keys
        }
        needed = laptime.stale() & laptime.lineage.upstream(selected)
        yield from as_results(context, build(context, laptime, selected | needed))
        if laptime.has_team_failed and not will_publish(context):
            raise LaptimeError("\n".join(laptime.team_failures()))

    return transform


def build(context: dg.AssetExecutionContext, writer: Writer, ids: set[str]) -> Iterator[Logged]:
    """dbt skips what follows a failure, so the team's models come second and its tests third."""
    teams, fresh = writer.lineage.teams, ids - writer.stale()
    tests = {id for id in teams if id.startswith("test.")}
    steps = writer.steps(ids - teams)
    steps += filter(None, ((ids & teams) - tests, ids & tests))
    is_remote = steps and writer.settings.cluster.scheduler
    with connect(writer.home, writer.settings.cluster) if is_remote else nullcontext() as cluster:
        for step in steps:
            if isinstance(step, Stage):
                records, results = _run_stage(writer, step, cluster, bool(step.ids & fresh))
            else:
                records, results = _run_dbt(context, writer, step)
            writer.record_results(results)
            yield from records
            own = {id: result for id, result in results.items() if id not in teams}
            if failed := {id: result for id, result in own.items() if not result.has_passed}:
                raise explain_failure(writer, failed)


def _run_stage(writer: Writer, stage: Stage, cluster: Cluster | None, is_forced: bool) -> _Outcome:
    """A model is recorded once, when every partition has it."""
    done = writer.build_stage(stage, cluster, is_forced)
    if done.failures:
        return [], done.failures
    counts = {"partitions": len(writer.partitions.numbers()), "partitions_built": done.built}
    keys = (TRANSLATOR.get_asset_key(writer.lineage.nodes[id]) for id in stage.order)
    records: list[Logged] = [dg.AssetMaterialization(key, metadata=counts) for key in keys]
    return records, dict.fromkeys(stage.ids, dbt.NodeResult("success", ""))


def _run_dbt(context: dg.AssetExecutionContext, writer: Writer, ids: set[str]) -> _Outcome:
    progress.report("Building the marts")
    project = writer.project
    with writer.connect() as database:
        stored_rows = sum(counts.rows(database, name) for name in TABLES)
    writer.prepare_build()
    (project.target / dbt.RESULTS).unlink(missing_ok=True)
    executable, *settings = dbt.command(writer.home, project.folder, project.target)
    cli = DbtCliResource(project.folder, settings, dbt_executable=executable)
    arguments = dbt.build_arguments(writer.lineage.names(ids), stored_rows)
    records: list[Any] = []
    # dagster-dbt prints dbt's log, but standard output is for a command's results.
    with redirect_stdout(io.StringIO()) as log:
        invocation = cli.cli(arguments, raise_on_error=False, target_path=project.target)
        try:
            for message in invocation.stream_raw_events():
                progress.log.debug("%s", message)
                if new := list(message.to_default_asset_events(project.manifest, TRANSLATOR)):
                    records += new
                    progress.report("Building the marts", min(len(records), len(ids)), len(ids))
        finally:
            # If this fails, dbt must not be left blocked on its log and holding its lock.
            invocation.process.kill()
    text = masked(log.getvalue())
    context.instance.report_engine_event(text, context.run, step_key=context.op_def.name)
    status = f"dbt ended with status {invocation.process.wait()}."
    ending = dbt.NodeResult("error", "\n".join([*text.splitlines()[-5:], status]))
    results = dict.fromkeys(ids, ending) | dbt.read_results(project.target)
    return _with_row_counts(writer, records), results


def _with_row_counts(writer: Writer, records: list[Logged]) -> Iterator[Logged]:
    """They are counted afterwards, since dbt keeps the databases to itself."""
    nodes = {_key_of(node): node for node in writer.lineage.nodes.values()}
    for record in records:
        is_built = isinstance(record, dg.AssetMaterialization)
        count = writer.row_count(nodes[record.asset_key]) if is_built else None
        if isinstance(record, dg.AssetMaterialization) and count is not None:
            record = record.with_metadata({**record.metadata, "dagster/row_count": count})
        yield record


def _key_of(node: Mapping[str, Any]) -> dg.AssetKey | None:
    return TRANSLATOR.get_asset_key(node) if node["resource_type"] == "model" else None
