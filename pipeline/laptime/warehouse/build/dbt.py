"""The bundled dbt project, and how dbt is started on it. Its files stay in the home folder."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any

import duckdb

from laptime.core import processes, progress
from laptime.core.errors import LaptimeError
from laptime.core.files import write_atomically
from laptime.core.home import Home
from laptime.core.lock import locked
from laptime.core.settings import read_settings
from laptime.warehouse.build import dbt_main, dbt_standby

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel carries the project inside the package; a checkout has it at the top.
PROJECT_DIR = next(
    path
    for path in (_PACKAGE / "dbt_project", _PACKAGE.parents[1] / "dbt_project")
    if path.is_dir()
)

Manifest = dict[str, Any]


@cache
def fingerprint() -> str:
    """Changes with anything that decides what the databases hold."""
    digest = hashlib.sha256(duckdb.__version__.encode())
    sources = [PROJECT_DIR / "dbt_project.yml", PROJECT_DIR / "profiles.yml"]
    for folder in ("models", "macros", "tests"):
        sources += sorted((PROJECT_DIR / folder).rglob("*.*"))
    for folder in ("formats", "core/schemas", "sharding", "warehouse", "gates"):
        sources += sorted((_PACKAGE / folder).rglob("*.py"))
    for path in sources:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def manifest(home: Home) -> Manifest:
    """The parsed project. Made once for each version of the models."""
    path = home.build / f"manifest-{fingerprint()}.json"
    with locked(home.build / "parse.lock", "another process to read the dbt project"):
        try:
            return dict(json.loads(path.read_bytes()))
        except (FileNotFoundError, ValueError):
            progress.report("Reading the dbt project, once for this version")
        for stale in home.build.glob("manifest-*.json"):
            stale.unlink()
        shutil.rmtree(target_dir(home), ignore_errors=True)
        invoke(home, ["parse"])
        write_atomically(path, (target_dir(home) / "manifest.json").read_bytes())
        return dict(json.loads(path.read_bytes()))


def target_dir(home: Home) -> Path:
    return home.build / "dbt"


def command(home: Home) -> list[str]:
    """What stands for `dbt` on a command line that this process runs."""
    settings = [str(home.root), read_settings(home).storage.memory_limit, str(os.getpid())]
    return [
        sys.executable,
        "-P",
        "-m",
        "laptime.warehouse.build.dbt_main",
        str(PROJECT_DIR),
        *settings,
    ]


def standing_by(home: Home) -> AbstractContextManager[None]:
    return dbt_standby.standing_by(command(home))


def invoke(home: Home, arguments: Sequence[str]) -> str:
    """Run a dbt command that is no part of a Dagster run, and return its log."""
    line = [*command(home), *arguments, "--log-format", "text"]
    try:
        done = processes.run(line, dbt_main.TIMEOUT_S, stderr=subprocess.STDOUT)
    except processes.TimedOut:
        raise LaptimeError(f"`dbt {arguments[0]}` did not end, and was stopped.") from None
    log = done.stdout.decode(errors="replace")
    if done.returncode:
        raise LaptimeError(f"`dbt {arguments[0]}` failed:\n{log.strip()}")
    return log
