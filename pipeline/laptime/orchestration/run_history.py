"""Dagster's record of runs, in `<home>/dagster`."""

import os
import re
import socket
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import dagster as dg
import psutil
import yaml

from laptime.core import clock
from laptime.core.errors import LaptimeError, shortage
from laptime.core.files import write_atomically
from laptime.core.home import Home
from laptime.core.lock import locked

_PROCESS_TAG = "laptime/process"
_INSTANCE_SETTINGS = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},
    # Capturing output starts two processes for each step. dbt's log is in the run's events.
    "compute_logs": {
        "module": "dagster.core.storage.noop_compute_log_manager",
        "class": "NoOpComputeLogManager",
    },
    "python_logs": {"python_log_level": "INFO"},
    "run_monitoring": {"enabled": True},
    "retention": {kind: {"purge_after_days": 7} for kind in ("schedule", "sensor")},
}


@contextmanager
def instance_of(home: Home) -> Iterator[dg.DagsterInstance]:
    """Set the instance up, and point this process and its children at it."""
    path = home.dagster / "dagster.yaml"
    own = (yaml.safe_load(path.read_bytes()) if path.exists() else None) or {}
    if _INSTANCE_SETTINGS.keys() - own.keys():
        write_atomically(path, yaml.safe_dump(_INSTANCE_SETTINGS | own))
    with _by_a_plain_path(home.dagster) as folder:
        os.environ.update(LAPTIME_HOME=str(home.root), DAGSTER_HOME=str(folder))
        # Two processes that create the instance's tables at once would collide.
        with locked(home.dagster / "setup.lock", "another process to set Dagster up"):
            instance = dg.DagsterInstance.get()
        with instance:
            yield instance


@contextmanager
def _by_a_plain_path(folder: Path) -> Iterator[Path]:
    """Dagster takes its home's path for a glob and for part of a URL, so it gets a link."""
    if not re.search(r"[][*?%#]", str(folder)):
        yield folder
        return
    with TemporaryDirectory(prefix="laptime-") as scratch:
        link = Path(scratch, "dagster")
        link.symlink_to(folder)
        yield link


def process_tag() -> dict[str, str]:
    return {_PROCESS_TAG: f"{os.getpid()}@{socket.gethostname()}"}


def fail_abandoned(instance: dg.DagsterInstance) -> None:
    """A killed command cannot record its own end, and would show as running for ever."""
    unfinished = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED]
    for run in instance.get_runs(dg.RunsFilter(statuses=unfinished)):
        pid, _, host = run.tags.get(_PROCESS_TAG, "").partition("@")
        if host == socket.gethostname() and not psutil.pid_exists(int(pid)):
            instance.report_run_failed(run, "The command that started this run was killed.")


def prune(home: Home, instance: dg.DagsterInstance, keep_days: int) -> None:
    """Only in laptime's own instance: one that users bring may hold other pipelines' runs."""
    if instance.is_ephemeral or not home.dagster.exists():
        return
    if not home.dagster.samefile(instance.root_directory):
        return
    status = dg.DagsterRunStatus
    old = dg.RunsFilter(
        statuses=[status.SUCCESS, status.FAILURE, status.CANCELED],
        updated_before=clock.now() - timedelta(days=keep_days),
    )
    for run_id in instance.get_run_ids(old):
        instance.delete_run(run_id)
        # Dagster empties a run's own database, and leaves the file at its full size.
        for path in (home.dagster / "history/runs").glob(f"{run_id}.db*"):
            path.unlink(missing_ok=True)


@contextmanager
def explaining_storage_faults(home: Home) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        fault = getattr(error, "orig", error)
        if not isinstance(fault, sqlite3.Error):
            raise
        remedy = shortage(str(fault)) or (
            "Check that the disk has space. If it is damaged, delete that folder: it holds only "
            "the history of runs."
        )
        raise LaptimeError(f"Dagster cannot use {home.dagster} ({fault}). {remedy}") from error
