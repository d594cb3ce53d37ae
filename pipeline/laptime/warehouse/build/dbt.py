"""How dbt is started, and what it says of a build."""

import json
import os
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from laptime.core import processes
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.settings import read_settings
from laptime.warehouse.build import dbt_main

_SCRIPT = "laptime-dbt"
RESULTS = "run_results.json"
# Below this, most of a build is dbt's own work. Above it, two models would compete for memory.
_ROWS_FOR_ONE_THREAD = 1_000_000
_NOISE = re.compile(r"(?sm)^[\d:]{8} +(Encountered an error:\n|Traceback .*)")


@dataclass(frozen=True)
class NodeResult:
    """How a model or a test fared."""

    status: str
    message: str

    @property
    def has_passed(self) -> bool:
        return self.status in ("success", "pass", "warn")


def command(home: Home, project: Path, target: Path, opens_databases: bool = True) -> list[str]:
    """What stands for `dbt` on a command line that this process runs."""
    return program(project, target, read_settings(home).storage.duckdb_limit, opens_databases)


def program(
    project: Path, target: Path, memory_limit: str, opens_databases: bool = True
) -> list[str]:
    script = shutil.which(_SCRIPT, path=sysconfig.get_path("scripts")) or shutil.which(_SCRIPT)
    if not script:
        raise LaptimeError(f"The program {_SCRIPT} is missing. Install laptime again.")
    writer_pid = os.getpid() if opens_databases else 0
    return [script, str(project), str(target), memory_limit, str(writer_pid)]


def invoke(command_line: Sequence[str]) -> str:
    """Run a dbt command that nobody watches, and return its log."""
    try:
        done = processes.run(command_line, dbt_main.TIMEOUT_S, stderr=subprocess.STDOUT)
    except processes.TimedOut:
        raise LaptimeError("dbt did not end, and was stopped.") from None
    log = _NOISE.sub("", done.stdout.decode(errors="replace")).strip()
    if done.returncode:
        raise LaptimeError(log or f"dbt ended with status {done.returncode}.")
    return log


def build_arguments(names: Iterable[str], stored_rows: int) -> list[str]:
    """For just these models and tests."""
    threads = "2" if stored_rows < _ROWS_FOR_ONE_THREAD else "1"
    options = ["--log-format", "json", "--threads", threads, "--indirect-selection", "empty"]
    return ["build", *options, "--select", selection(names)]


def selection(names: Iterable[str]) -> str:
    return " ".join(f"fqn:{name}" for name in sorted(names))


def read_results(target: Path) -> dict[str, NodeResult]:
    """By node. There are none if dbt ended early, provided that the last ones were deleted."""
    try:
        results = json.loads((target / RESULTS).read_bytes())["results"]
    except (FileNotFoundError, ValueError):
        return {}
    return {r["unique_id"]: NodeResult(r["status"], r["message"] or "") for r in results}
