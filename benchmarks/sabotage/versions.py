"""The versions of laptime, each behind its command line."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import client, harness

RELEASE = "4c54b2c"


@dataclass(frozen=True)
class Call:
    folder: Path
    arguments: Sequence[object]


@dataclass(frozen=True)
class Answer:
    status: int | None
    """None if laptime crashed."""
    printed: str = ""


@dataclass(frozen=True)
class Version:
    name: str
    corpus: Path
    environment: Mapping[str, str]
    compares_with_status: bool
    python: str | Path = sys.executable

    def ask(self, calls: Sequence[Call]) -> list[Answer]:
        lines = (json.dumps([str(call.folder), list(map(str, call.arguments))]) for call in calls)
        output = self._python(Path(__file__).with_name("worker.py"), input="\n".join(lines))
        return [Answer(*json.loads(line)) for line in output.splitlines()]

    def run(self, home: Path) -> None:
        self._python("-m", "laptime", "--home", home, "run")

    def _python(self, *arguments: str | Path, input: str = "") -> str:
        command = [self.python, "-P", *arguments]
        done = subprocess.run(
            command, input=input, env=self.environment, capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(f"{self.name}: {done.stdout}{done.stderr}")
        return done.stdout


def working_tree(corpus: Path) -> Version:
    return Version("Working tree", corpus, os.environ, compares_with_status=True)


def its_client(corpus: Path, scratch: Path) -> Version:
    python = client.install(client.PROJECT, scratch / "client")
    return Version("Client", corpus, os.environ, compares_with_status=True, python=python)


def release(corpus: Path, scratch: Path) -> Version:
    """It refuses the label `attempt`, and takes any later report for a retry. So it gets a copy."""
    harness.release(scratch, RELEASE)
    roots = (str(scratch / RELEASE / root) for root in ("pipeline", "assets"))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(roots)}

    copy = corpus.with_name("corpus-without-attempts")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(corpus, copy)
    for path in copy.rglob("laptime.json"):
        labels = json.loads(path.read_text())
        if labels.pop("attempt", None):
            path.write_text(json.dumps(labels))
    return Version("Release", copy, environment, compares_with_status=False)
