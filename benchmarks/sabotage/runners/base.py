"""What every runner does, and how a real one is started."""

import os
import shutil
import signal
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from benchmarks.harness import Unavailable
from benchmarks.sabotage.suite import Suite

TIMEOUT_S = 120
# A test that signals its runner finds it by RUNNER_PID. In a shell's background job, the runner
# would inherit the order to ignore interrupts.
LAUNCH = 'ulimit -c 0; RUNNER_PID=$$ exec env --default-signal=INT "$@"'


@dataclass(frozen=True)
class Output:
    status: int
    """As a shell gives it."""
    files: Mapping[str, str]
    """By name. The report proper is `report.xml` or `report.json`."""


class Runner(ABC):
    name: ClassVar[str]
    count: ClassVar[int]
    """How many broken pull requests it gets, and how many harmless ones. Slow runners get fewer."""
    config_label: ClassVar[str] = "config"
    """The label that tells the legs of a matrix apart."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch

    @abstractmethod
    def sources(self, suite: Suite) -> dict[str, str]:
        """The files of a checkout, by path."""

    @abstractmethod
    def run(self, suite: Suite, busy: frozenset[int]) -> Output:
        """Run all of the suite while those ports are busy."""


class RealRunner(Runner):
    """It writes JUnit reports to `reports/`. What it has run once, it does not run again."""

    environment: ClassVar[Mapping[str, str]] = {}
    results_per_test: ClassVar[int] = 1

    def __init__(self, scratch: Path) -> None:
        super().__init__(scratch)
        self._outputs: dict[tuple[Suite, frozenset[int]], Output] = {}

    @abstractmethod
    def command(self) -> list[str | Path]: ...

    def run(self, suite: Suite, busy: frozenset[int]) -> Output:
        key = suite, busy & {test.port for test in suite.tests}
        if key not in self._outputs:
            self._outputs[key] = self._start(*key)
        return self._outputs[key]

    def _start(self, suite: Suite, busy: frozenset[int]) -> Output:
        # Always the same folder, as in CI. The runners' caches go by it too.
        checkout = self.scratch / "shop"
        shutil.rmtree(checkout, ignore_errors=True)
        write_files(checkout, self.sources(suite))
        (checkout / "reports").mkdir()
        # No variable of a CI system that runs this benchmark may label the reports.
        inherited = {
            name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ
        }
        own = {"HOME": str(self.scratch), "TMPDIR": str(self.scratch), "TZ": "UTC", "CI": "true"}
        process = subprocess.Popen(
            ["sh", "-c", LAUNCH, "sh", *self.command()],
            cwd=checkout,
            env={**inherited, **own, **self.environment, "BUSY_PORTS": " ".join(map(str, busy))},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            status = process.wait(TIMEOUT_S)
        finally:
            # A runner that was killed leaves its workers behind.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        files = {path.name: path.read_text() for path in (checkout / "reports").iterdir()}
        return Output(128 - status if status < 0 else status, files)


def require(*tools: str) -> None:
    for tool in tools:
        if not shutil.which(tool):
            raise Unavailable(f"{tool} is not installed")


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def lines(*parts: str | None) -> str:
    """Those that are not None, as the lines of a file."""
    return "".join(f"{part}\n" for part in parts if part is not None)
