"""Starts Dagster: a run in this process, or the UI with its daemon."""

import importlib
import os
import signal
import socket
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, NoReturn

import dagster as dg
import psutil
import yaml

from laptime import clock, progress
from laptime.errors import LaptimeError
from laptime.files import write_atomically
from laptime.home import Home
from laptime.store import generations
from laptime.store.lock import locked

CODE_LOCATION = "laptime_assets.definitions"
DAILY_JOB = "daily"
REPUBLISH_JOB = "republish"
PULL_CHECK = "pulled"

_PROCESS_TAG = "laptime/process"
_INSTANCE_SETTINGS = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},
    # Capturing output starts two processes for each step. dbt's log is in the run's events.
    "compute_logs": {
        "module": "dagster._core.storage.noop_compute_log_manager",
        "class": "NoOpComputeLogManager",
    },
    "run_monitoring": {"enabled": True},
    "retention": {kind: {"purge_after_days": 7} for kind in ("schedule", "sensor")},
}


@dataclass(frozen=True)
class RunOutcome:
    errors: list[str]
    """Why the run stopped. Empty if it finished."""
    failed_checks: list[dg.AssetCheckEvaluation]
    metadata: list[Mapping[str, dg.MetadataValue[Any]]]

    def total(self, name: str) -> int:
        """One piece of metadata, summed over the assets that report it."""
        return sum(entry[name].value for entry in self.metadata if name in entry)


def catch_up_request(home: Home) -> dg.RunRequest:
    """A run that loads what is pending, over the days since the last publish."""
    today = clock.today()
    first_day: date = max(generations.published_on(home) or date.min, home.created_on())
    return dg.RunRequest(
        tags={
            "dagster/asset_partition_range_start": min(first_day, today).isoformat(),
            "dagster/asset_partition_range_end": today.isoformat(),
        },
        run_config={"ops": {"load": {"config": {"reread": False}}}},
    )


def run(home: Home, job_name: str, from_scratch: bool = False, verbose: bool = False) -> RunOutcome:
    request = catch_up_request(home)
    config = {
        **request.run_config,
        "resources": {"writer": {"config": {"from_scratch": from_scratch}}},
    }
    return execute(home, job_name, config, dict(request.tags), verbose)


def execute(
    home: Home, job_name: str, config: dict[str, object], tags: dict[str, str], verbose: bool
) -> RunOutcome:
    """Run a job here, recorded in the instance that `laptime ui` shows."""
    _prepare(home)
    definitions: dg.Definitions = importlib.import_module(CODE_LOCATION).defs
    loggers = {"console": {"config": {"log_level": "DEBUG" if verbose else "CRITICAL"}}}
    progress.report("Starting the run")
    with dg.DagsterInstance.get() as instance:
        _fail_abandoned_runs(instance)
        result = definitions.resolve_job_def(job_name).execute_in_process(
            run_config={**config, "loggers": loggers},
            instance=instance,
            tags={**tags, _PROCESS_TAG: f"{os.getpid()}@{socket.gethostname()}"},
            raise_on_error=False,
        )
    failures = [e for e in result.all_events if e.is_step_failure or e.is_resource_init_failure]
    errors = [_root_cause(event) for event in failures]
    if not result.success and not errors:
        errors = ["The run was interrupted."]
    checks = [check for check in result.get_asset_check_evaluations() if not check.passed]
    # A run over several days reports each asset once a day.
    made = [event.step_materialization_data for event in result.get_asset_materialization_events()]
    metadata = {data.materialization.asset_key: data.materialization.metadata for data in made}
    return RunOutcome(errors, checks, list(metadata.values()))


def serve(home: Home, host: str, port: int, verbose: bool) -> NoReturn:
    """Become the web server and daemon, so that signals reach them directly."""
    try:
        socket.create_server((host, port), family=socket.getaddrinfo(host, port)[0][0]).close()
    except OSError as error:
        raise LaptimeError(
            f"Cannot listen on {host}:{port} ({error.strerror}). Try another --port."
        ) from error
    _prepare(home)
    workspace = home.dagster / "workspace.yaml"
    location = {"module_name": CODE_LOCATION, "location_name": "laptime"}
    write_atomically(workspace, yaml.safe_dump({"load_from": [{"python_module": location}]}))
    level = "info" if verbose else "warning"
    # The command that supersedes this one is a separate install.
    command = [sys.executable, "-W", "ignore:Function `dev_command`", "-m", "dagster", "dev"]
    command += ["--workspace", str(workspace)]
    command += ["--host", host, "--port", str(port)]
    command += ["--log-level", level, "--code-server-log-level", level]
    os.chdir(home.dagster)
    progress.log.warning("The Dagster UI is starting at http://%s:%d. Ctrl-C stops it.", host, port)
    # A shell starts background jobs with SIGINT ignored, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execv(sys.executable, command)


def _prepare(home: Home) -> None:
    settings = home.dagster / "dagster.yaml"
    if not settings.exists():
        write_atomically(settings, yaml.safe_dump(_INSTANCE_SETTINGS))
    os.environ["LAPTIME_HOME"] = str(home.root)
    os.environ["DAGSTER_HOME"] = str(home.dagster)
    # Two processes that create the instance's tables at once would collide.
    with locked(home.dagster / "setup.lock", "another process to set Dagster up"):
        dg.DagsterInstance.get().dispose()


def _fail_abandoned_runs(instance: dg.DagsterInstance) -> None:
    """A killed command cannot record its own end, and would show as running for ever."""
    unfinished = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED]
    for run in instance.get_runs(dg.RunsFilter(statuses=unfinished)):
        pid, _, host = run.tags.get(_PROCESS_TAG, "").partition("@")
        if host == socket.gethostname() and not psutil.pid_exists(int(pid)):
            instance.report_run_failed(run, "The command that started this run was killed.")


def _root_cause(event: dg.DagsterEvent) -> str:
    error = getattr(event.event_specific_data, "error", None)
    while error and error.cause and error.cls_name != LaptimeError.__name__:
        error = error.cause
    if error is None:
        return str(event.message)
    message = str(error.message).strip()
    return message.removeprefix(f"{LaptimeError.__module__}.{LaptimeError.__name__}: ")
