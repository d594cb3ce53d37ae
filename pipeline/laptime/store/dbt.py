"""Runs the bundled dbt project, with all of its output kept in the home folder."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from graphlib import TopologicalSorter
from importlib.metadata import version
from pathlib import Path
from typing import Any

from laptime import progress
from laptime.errors import LaptimeError
from laptime.files import write_atomically
from laptime.home import Home
from laptime.settings import read_settings
from laptime.store.lock import locked

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the project inside the package; a checkout has it at the top.
PROJECT_DIR = next(
    path
    for path in (_PACKAGE / "dbt_project", _PACKAGE.parents[1] / "dbt_project")
    if path.is_dir()
)

# dbt is a separate process because it keeps DuckDB's lock until it exits. It is short-lived and
# allocates heavily while starting, so collecting garbage only slows it.
_DBT = (sys.executable, "-P", "-c", "import gc; gc.disable(); from dbt.cli.main import cli; cli()")
_RESULT_EVENTS = ("LogModelResult", "LogTestResult")


@dataclass(frozen=True)
class NodeResult:
    unique_id: str
    passed: bool
    seconds: float
    failing_rows: int | None


@dataclass
class DbtResult:
    succeeded: bool = False
    nodes: list[NodeResult] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    log: list[str] = field(default_factory=list)

    @classmethod
    def unchanged(cls, manifest: dict[str, Any]) -> "DbtResult":
        """Nothing is stale only after a build has passed whole, so its results still stand."""
        parents = {
            unique_id: manifest["parent_map"][unique_id]
            for unique_id, node in manifest["nodes"].items()
            if node["resource_type"] in ("model", "test")
        }
        nodes = [name for name in TopologicalSorter(parents).static_order() if name in parents]
        return cls(succeeded=True, nodes=[NodeResult(name, True, 0.0, None) for name in nodes])


@cache
def fingerprint() -> str:
    """Changes with anything that decides what a build database holds."""
    digest = hashlib.sha256(f"{version('duckdb')} {version('dbt-core')}".encode())
    sources = [PROJECT_DIR / "dbt_project.yml"]
    for folder in ("models", "macros", "tests"):
        sources += sorted((PROJECT_DIR / folder).rglob("*.*"))
    for folder in ("parsing", "readers", "schemas"):
        sources += sorted((_PACKAGE / folder).rglob("*.py"))
    for path in sources:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def manifest(home: Home) -> dict[str, Any]:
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
        result = invoke(home, ["parse"])
        if not result.succeeded:
            raise LaptimeError("dbt cannot read its project:\n" + "\n".join(result.errors))
        write_atomically(path, (target_dir(home) / "manifest.json").read_bytes())
        return dict(json.loads(path.read_bytes()))


def target_dir(home: Home) -> Path:
    return home.build / "dbt"


def environment(home: Home) -> dict[str, str]:
    return {
        "DBT_PROJECT_DIR": str(PROJECT_DIR),
        "DBT_PROFILES_DIR": str(PROJECT_DIR),
        "DBT_TARGET_PATH": str(target_dir(home)),
        "DBT_LOG_PATH": str(target_dir(home)),
        "DBT_LOG_FORMAT": "json",
        "DBT_LOG_LEVEL_FILE": "none",
        "LAPTIME_MEMORY_LIMIT": read_settings(home).storage.memory_limit,
    }


def invoke(home: Home, arguments: Sequence[str], inherit: Sequence[int] = ()) -> DbtResult:
    """Run one dbt command on the build database. dbt inherits the descriptors in `inherit`."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    result = DbtResult()
    with subprocess.Popen(
        [*_DBT, *arguments],
        cwd=home.build,
        env=inherited | environment(home),
        pass_fds=inherit,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        assert process.stdout
        try:
            for line in process.stdout:
                result.log.append(_absorb(line, result))
                progress.log.debug(result.log[-1])
        except BaseException:
            process.kill()
            raise
    result.succeeded = process.returncode == 0
    if not result.succeeded and not result.errors:
        result.errors = [*result.log[-5:], f"dbt ended with status {process.returncode}."]
    return result


def _absorb(line: str, result: DbtResult) -> str:
    """Note what one line of dbt's log says, and return its text."""
    try:
        event = json.loads(line)
        info, data = event["info"], event["data"]
    except (ValueError, KeyError, TypeError):
        return line.rstrip()
    if info["name"] in _RESULT_EVENTS:
        node = data["node_info"]
        result.nodes.append(
            NodeResult(
                unique_id=node["unique_id"],
                passed=node["node_status"] in ("success", "pass"),
                seconds=data["execution_time"],
                failing_rows=data.get("num_failures"),
            )
        )
        progress.report(
            "Building the marts", data["index"], data.get("total") or data["num_models"]
        )
    elif info["level"] == "error" and info["msg"].strip():
        result.errors.append(info["msg"].strip())
    return str(info["msg"])
