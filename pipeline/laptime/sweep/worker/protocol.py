"""The files through which a sweep and its workers talk. A shared folder is all that they need."""

import hashlib
import json
import os
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

# Files beside an assignment: its worker is waiting for the GPU, or has ended of its own accord.
WAITING_SUFFIX, DONE_SUFFIX = ".waiting", ".done"
# The sweep writes this one, to stop a worker on another host.
CANCELLED_SUFFIX = ".cancelled"
TRACES = "traces"

FORWARD, BACKWARD, COMPILED = MODES = ("forward", "backward", "compiled")


@dataclass(frozen=True)
class Operator:
    op: str
    op_file: str
    repo: str = ""
    file: str = ""
    op_names: str = ""

    @property
    def key(self) -> str:
        """Names its folder. `op` alone repeats in an inventory, and is not a safe name."""
        digest = hashlib.sha256(json.dumps([self.repo, self.op, self.op_file]).encode()).hexdigest()
        return f"{re.sub(r'[^A-Za-z0-9_]', '_', self.op)[:80]}-{digest[:8]}"


@dataclass(frozen=True)
class Method:
    """Everything that decides what a measurement means."""

    dtypes: list[str] = field(default_factory=list)
    shapes: dict[str, list[list[int]]] = field(default_factory=dict)
    modes: list[str] = field(default_factory=list)
    """Empty for each operator's own."""
    implementations: list[str] = field(default_factory=list)
    """Empty for all."""
    quick: bool = False
    cold_l2: bool = False
    cuda_graphs: bool = True
    min_clock_share: float = 0.75
    max_noise: float = 0.01
    max_seconds: float = 1.0
    callables: list[str] = field(default_factory=list)
    command: list[str] = field(default_factory=list)
    """Empty for the torch runner."""
    directory: str | None = None
    replay_from: str | None = None
    is_profiled: bool = False
    """Whether each case's calls are also traced, into `TRACES` in its operator's folder."""
    checkouts: list[str] = field(default_factory=list)
    """If a commit is measured in a checkout of its own: that, and the user's that it stands for."""


@dataclass(frozen=True)
class Assignment:
    """One worker's share of one round."""

    slot: str
    device: str
    fingerprint: str
    method: Method
    operators: list[Operator]
    timeout_s: float
    retries: int
    breaker_after: int
    has_passed: bool = False
    """Whether this slot has already passed an operator."""
    excused: list[str] = field(default_factory=list)
    """Operators that have failed on another device, and so say nothing about this one."""
    idle_wait_s: float = 0

    @classmethod
    def read(cls, path: Path) -> "Assignment":
        stored = json.loads(path.read_bytes())
        stored["method"] = Method(**stored["method"])
        stored["operators"] = [Operator(**operator) for operator in stored["operators"]]
        return cls(**stored)


@dataclass
class Outcome:
    status: str
    """passed, failed, timeout, skipped, dismissed or unsupported."""
    reason: str | None = None
    rows: list[dict[str, Any]] = field(default_factory=list)
    output: str | None = None
    """The file, in the operator's folder, that a command wrote its results to."""
    attempts: int = 0
    slot: str | None = None
    fingerprint: str | None = None
    environment: dict[str, str | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Breakdown:
    """Why a worker stopped using its device."""

    reason: str
    failed_keys: list[str]


@dataclass(frozen=True)
class SweepFolder:
    path: Path

    def operator(self, key: str) -> Path:
        return self.path / "ops" / key

    def outcome_file(self, key: str) -> Path:
        """Its presence says that the operator is finished."""
        return self.operator(key) / "outcome.json"

    def slot(self, slot: str) -> Path:
        """The folder of its device check. Its other files lie beside that, under the same name."""
        return self.path / "work" / slot.replace(":", "-")

    def assignment_file(self, slot: str) -> Path:
        return self.slot(slot).with_suffix(".json")

    def breakdown_file(self, slot: str) -> Path:
        return self.slot(slot).with_suffix(".broken")

    @property
    def shape_file(self) -> Path:
        return self.path / "shapes.yaml"


def write(path: Path, value: Any) -> None:
    """Whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}")
    scratch.write_text(json.dumps(value, default=asdict))
    scratch.replace(path)


def read_outcome(path: Path) -> Outcome | None:
    try:
        return Outcome(**json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return None
