"""Runs a simulated build's quarantined failures under real pytest, with the real plugin."""

import io
import os
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from unittest import mock

import pytest

from benchmarks.simulation import NAMES, Run

_FILE = "tests/test_all.py"
# The last of these plugins would collect this whole process's garbage after each session.
_OPTIONS = ("-ppytest_laptime.plugin", "-pno:cacheprovider", "-pno:unraisableexception", "--tb=no")


class ScriptedSuite:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        (folder / _FILE).parent.mkdir(parents=True)
        (folder / _FILE).write_text("".join(f"def {name}(): pass\n" for name in NAMES))
        (folder / "pytest.ini").touch()

    def run(self, run: Run, listed: set[str], quarantine: str) -> tuple[Counter[str], bool]:
        """How often each of those tests was tried, and whether they failed the build."""
        script = _Script(run)
        if not (names := sorted(run.failed & listed)):
            return script.tries, False
        (path := self._folder / "quarantine.json").write_text(quarantine)
        tests = [f"{self._folder / _FILE}::{name}" for name in names]
        with (
            redirect_stdout(io.StringIO()) as said,
            mock.patch.dict(os.environ, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1"),
        ):
            options = [
                *_OPTIONS,
                "--assert=plain",
                "--import-mode=importlib",
                f"--laptime-quarantine={path}",
            ]
            status = pytest.main([*options, *tests], [script])
        assert status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED), said.getvalue()
        return script.tries, status == pytest.ExitCode.TESTS_FAILED


class _Script:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.tries = Counter[str]()

    def pytest_runtest_call(self, item: pytest.Item) -> None:
        self.tries[item.name] += 1
        assert not self._run.fails(item.name, self.tries[item.name] - 1)
