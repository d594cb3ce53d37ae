"""Starts a Dagster run in this process."""

import importlib
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import dagster as dg

from laptime.core import clock, progress
from laptime.core.errors import LaptimeError, shortage
from laptime.core.home import Home
from laptime.core.settings import read_settings
from laptime.intake.sources.pull import Pulled
from laptime.orchestration import run_history, selection
from laptime.orchestration.names import (
    BUCKET,
    CHANGES_ONLY_TAG,
    DAILY_JOB,
    FACTORY,
    REPUBLISH_JOB,
    WAREHOUSE,
)
from laptime.warehouse.publish import generations
from laptime.warehouse.writer import Writer

# Dagster takes a moment to record each day of a run. Older files are loaded all the same.
_LONGEST_CATCH_UP = timedelta(days=31)
_EVENT_STORAGE = "dagster._core.storage.event_log.sqlite.sqlite_event_log"


@dataclass(frozen=True)
class RunOutcome:
    errors: list[str]
    """Why the run stopped. Empty if it finished."""
    metadata: dict[dg.AssetKey, Mapping[str, dg.MetadataValue[Any]]]
    """That of each asset that the run materialized."""

    @property
    def has_published(self) -> bool:
        return WAREHOUSE in self.metadata

    @property
    def uploaded_to(self) -> str | None:
        return self.metadata[BUCKET]["url"].value if BUCKET in self.metadata else None

    def total(self, name: str) -> int:
        """One piece of metadata, summed over the assets that report it."""
        return sum(entry[name].value for entry in self.metadata.values() if name in entry)


def catch_up_request(home: Home) -> dg.RunRequest:
    """A run that loads what is pending, over the days since the last publish."""
    today = clock.today()
    published_on = generations.published_at(home).date()
    first_day = max(published_on, home.created_on(), today - _LONGEST_CATCH_UP)
    return dg.RunRequest(
        tags={
            CHANGES_ONLY_TAG: "true",
            "dagster/asset_partition_range_start": min(first_day, today).isoformat(),
            "dagster/asset_partition_range_end": today.isoformat(),
        },
        run_config={"ops": {"load": {"config": {"reread": False}}}},
    )


def catch_up(writer: Writer, pulled: Pulled | None, verbose: bool) -> RunOutcome:
    """Run just the assets that what is pending can change, and record the pull if there was one."""
    request = catch_up_request(writer.home)
    assets = selection.to_catch_up(writer, has_pulled=bool(pulled))
    job_name = DAILY_JOB if pulled else REPUBLISH_JOB
    resources = {"writer": writer, "pulled": pulled}
    return execute(
        writer.home, job_name, request.run_config, request.tags, verbose, assets, resources
    )


def execute(
    home: Home,
    job_name: str,
    config: Mapping[str, object],
    tags: Mapping[str, str],
    verbose: bool,
    assets: Sequence[dg.AssetKey] | None = None,
    resources: Mapping[str, object] | None = None,
) -> RunOutcome:
    """Run a job here, recorded in the instance that `laptime ui` shows."""
    loggers = {"console": {"config": {"log_level": "DEBUG" if verbose else "CRITICAL"}}}
    with run_history.explaining_storage_faults(home), _reusing_engines():
        run_history.prepare(home)
        factory = importlib.import_module(FACTORY)
        definitions: dg.Definitions = factory.make_definitions(home, resources)
        progress.report("Starting the run")
        with dg.DagsterInstance.get() as instance, ExitStack() as stack:
            run_history.fail_abandoned(instance)
            run_history.prune(home, instance, read_settings(home).storage.keep_runs_days)
            run_id = str(uuid.uuid4())
            stack.enter_context(run_history.keeping_open(home, instance, run_id))
            result = definitions.resolve_job_def(job_name).execute_in_process(
                run_config={**config, "loggers": loggers},
                instance=instance,
                run_id=run_id,
                tags={**tags, **run_history.process_tag()},
                asset_selection=assets,
                raise_on_error=False,
            )
    failures = [e for e in result.all_events if e.is_step_failure or e.is_resource_init_failure]
    errors = [_root_cause(event) for event in failures]
    if not result.success and not errors:
        errors = ["The run was interrupted."]
    made = [event.step_materialization_data for event in result.get_asset_materialization_events()]
    metadata = {data.materialization.asset_key: data.materialization.metadata for data in made}
    return RunOutcome(errors, metadata)


@contextmanager
def _reusing_engines() -> Iterator[None]:
    """Dagster makes a new SQLAlchemy engine for each event, which compiles every statement again.

    These engines pool no connections, so keeping them keeps only the compiled statements.
    """
    storage: Any = importlib.import_module(_EVENT_STORAGE)
    create_engine, engines = storage.create_engine, dict[str, object]()

    def engine_for(url: str, **options: object) -> object:
        if url not in engines:
            engines[url] = create_engine(url, **options)
        return engines[url]

    storage.create_engine = engine_for
    try:
        yield
    finally:
        storage.create_engine = create_engine


def _root_cause(event: dg.DagsterEvent) -> str:
    error = getattr(event.event_specific_data, "error", None)
    while error and error.cause and error.cls_name != LaptimeError.__name__:
        error = error.cause
    if error is None:
        return str(event.message)
    message = str(error.message).strip()
    own = f"{LaptimeError.__module__}.{LaptimeError.__name__}: "
    return message.removeprefix(own) if message.startswith(own) else shortage(message) or message
