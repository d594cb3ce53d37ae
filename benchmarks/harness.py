"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival
from laptime.warehouse.writer import open_writer
from tests.in_process import call_dbt

ROOT = Path(__file__).parents[1]


class Unavailable(Exception):
    """The benchmark lacks its data or its peer."""


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""

    @property
    def is_missed(self) -> bool:
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)

    def __str__(self) -> str:
        bounds = {"at most": self.at_most, "at least": self.at_least}
        target = "".join(f"{word} {bound:g}" for word, bound in bounds.items() if bound is not None)
        verdict = f" ({'MISSED' if self.is_missed else 'met'}: {target})" if target else ""
        return f"{self.name}: {self.value:.4g}{verdict}  {self.detail}".rstrip()


def ratio(name: str, ours_s: float, peer_s: float, at_most: float | None = None) -> Figure:
    return Figure(name, ours_s / peer_s, at_most, detail=f"{ours_s:.3g} s against {peer_s:.3g} s")


def corpus(path: str) -> Path:
    if not os.environ.get("LAPTIME_CORPUS"):
        raise Unavailable("LAPTIME_CORPUS is not set")
    return Path(os.environ["LAPTIME_CORPUS"], path)


def best_of(repeats: int, work: Callable[[], object]) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def in_turns(repeats: int, *works: Callable[[int], float]) -> list[float]:
    """The best time of each. They take turns, so that a slow spell falls on all of them."""
    turns = [[work(turn) for work in works] for turn in range(repeats)]
    return [min(times) for times in zip(*turns, strict=True)]


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_gb: float
    """Of the largest single process."""
    cpu_s: float


def measure(command: Sequence[object], **options: object) -> Usage:
    """Run a command to its end. It must succeed."""
    # A child starts with its parent's peak, so a small go-between reads it.
    go_between = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(time.perf_counter() - start, used.ru_maxrss, used.ru_utime + used.ru_stime)"
    )
    arguments = [sys.executable, "-c", go_between, *map(str, command)]
    done = subprocess.run(arguments, capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(done.stderr)
    seconds, peak, cpu_s = map(float, done.stdout.split())
    return Usage(seconds, peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024), cpu_s)


def laptime(home: Home, *arguments: object) -> Usage:
    return measure([Path(sys.executable).with_name("laptime"), "--home", home.root, *arguments])


def release(scratch: Path, commit: str) -> Callable[..., Usage]:
    """As `laptime`, for the code of an earlier commit. It runs on the same libraries."""
    folder = scratch / commit
    folder.mkdir()
    code = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
    if code.returncode:
        raise Unavailable(f"this checkout lacks the commit {commit}")
    subprocess.run(["tar", "-x"], cwd=folder, input=code.stdout, check=True)
    roots = [folder / "pipeline", folder / "assets"]
    subprocess.run([sys.executable, "-m", "compileall", "-q", *roots], check=True)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, roots))}
    return lambda home, *arguments: measure(
        [sys.executable, "-P", "-m", "laptime", "--home", home.root, *arguments], env=environment
    )


def ingest(home: Home, name: str, content: bytes, labels: Labels) -> None:
    intake = Intake(home)
    intake.take(Arrival(name, content, labels, "ingest"))
    assert not intake.receipt.refused, intake.receipt.refused


def peer_python(scratch: Path, *requirements: str) -> Path:
    """An interpreter with a peer installed, away from laptime's own pins."""
    uv, folder = Path(sys.executable).with_name("uv"), scratch / "peers"
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--python", folder, *requirements], check=True)
    return folder / "bin/python"


def build(home: Home, select: str) -> None:
    """Load what is pending, and build these dbt models with all that they need."""
    with open_writer(home) as writer:
        writer.load_all()
        call_dbt(writer, "run", "--select", select)
