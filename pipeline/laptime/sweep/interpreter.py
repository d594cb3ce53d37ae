"""Finds the interpreter that runs the workers, and asks it what it has."""

import json
import shutil
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from laptime.core import processes
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.text import shown

WORKER = Path(__file__).parent / "worker"

_PROBE_TIMEOUT_S = 120
_HOW_TO_SET = "--python, or `python` in [sweep] or in Dagster's Launchpad"


@dataclass(frozen=True)
class Probe:
    version: str
    import_path: list[str]
    """Where it finds modules, apart from the standard library."""
    imported: list[str] = field(default_factory=list)
    """The files that loading the user's operators brought in."""
    torch: str | None = None
    gpus: int = 0
    callables: dict[str, str] = field(default_factory=dict)
    """Each of the user's operators, with the stem of its file."""


def find(home: Home, name: str | None) -> str:
    """Not resolved: a virtual environment's Python is a symlink."""
    if not name:
        return sys.executable
    found = shutil.which(home.root / Path(name).expanduser() if "/" in name else name)
    if not found:
        raise LaptimeError(f"There is no interpreter {shown(name, 200)}. Check {_HOW_TO_SET}.")
    return str(found)


def describe(home: Home, python: str) -> Probe:
    """Without importing torch, which the interpreter need not have."""
    return _ask(home, python, "describe", [])


def probe(home: Home, python: str, callables: list[str]) -> Probe:
    answer = _ask(home, python, "probe", callables)
    if not answer.torch:
        raise LaptimeError(
            f"{python} has no torch. Install it there, or name an interpreter that has it (it need "
            f"not have laptime) with {_HOW_TO_SET}."
        )
    return answer


def _ask(home: Home, python: str, question: str, callables: list[str]) -> Probe:
    with tempfile.TemporaryDirectory(dir=home.root, prefix=".probe") as scratch:
        answer = Path(scratch, "answer.json")
        command = [python, "-B", str(WORKER), question, str(answer), *callables]
        try:
            done = processes.run(command, _PROBE_TIMEOUT_S)
        except processes.TimedOut:
            raise LaptimeError(f"{python} hangs while starting. Check the GPU's driver.") from None
        except OSError as error:
            raise LaptimeError(f"{python} cannot be run: {error.strerror}.") from None
        if done.returncode or not answer.exists():
            said = "\n".join(done.stderr.decode(errors="replace").splitlines()[-4:])
            task = f"load {', '.join(callables)}" if callables else "start the worker"
            raise LaptimeError(f"{python}, which must be 3.10 or later, cannot {task}:\n{said}")
        return Probe(**json.loads(answer.read_bytes()))
