"""Runs the user's commands, each commit in a checkout of its own."""

import re
import shlex
import shutil
import signal
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from laptime.core import processes, progress
from laptime.core.errors import LaptimeError
from laptime.core.experiment_defaults import SETUP_TIMEOUT_S, TIMEOUT_S
from laptime.core.git import outside_any_repository
from laptime.core.labels import Labels
from laptime.core.masking import mask_file
from laptime.core.text import shown
from laptime.experiments.bench import Broken
from laptime.experiments.commits import Commits
from laptime.experiments.output import read_sample
from laptime.experiments.samples import Sample
from laptime.gates.run.results import Results
from laptime.gates.run.series import Series

_PLACEHOLDER = re.compile(r"\{(output|checkout|commit|name)\}")
# A commit whose runs give nothing this many times in a row is broken. Less may be a flake.
_FIRST_TRIES, _LATER_TRIES = 2, 5
_LOG_LINES_SHOWN = 20
_LOG_BYTES_SHOWN = 4000


@dataclass(frozen=True)
class Procedure:
    """How to measure any commit."""

    command: tuple[str, ...]
    setup: tuple[str, ...] = ()
    name: str = "*"
    """A glob on the benchmarks that count."""
    metric: str | None = None
    """Their one metric that counts, which is empty for their time. None stands for all."""
    timeout_s: float = TIMEOUT_S
    setup_timeout_s: float = SETUP_TIMEOUT_S
    labels: Labels = field(default_factory=Labels)


class _NoResults(Exception):
    """One run gave nothing. The message completes "the command ..."."""


class _TimedOut(_NoResults):
    pass


class Runner:
    def __init__(self, commits: Commits, procedure: Procedure, scratch: Path, logs: Path) -> None:
        self._commits, self._procedure, self._scratch, self._logs = (
            commits,
            procedure,
            scratch,
            logs,
        )
        self.run_count = 0
        self.known: dict[Series, None] = {}
        """All that the command has measured, whatever its name."""
        self.last_results: dict[str, Results] = {}
        """By commit, all that its last run wrote."""
        self._warmups: dict[str, Sample | Broken] = {}
        self._failures_in_a_row = Counter[str]()
        self._first_status: int | None = None

    def prepare(self, commit: str) -> Sample:
        if commit not in self._warmups:
            try:
                self._set_up(commit)
                self._warmups[commit] = self._warm_up(commit)
            except Broken as error:
                self._warmups[commit] = error
        if isinstance(warmup := self._warmups[commit], Broken):
            raise warmup
        return warmup

    def run(self, commit: str) -> Sample:
        try:
            sample = self._measure(commit)
        except _NoResults as error:
            self._failures_in_a_row[commit] += 1
            if self._failures_in_a_row[commit] >= _LATER_TRIES:
                raise self._broken(commit, f"the command {error}", "run") from None
            return Sample(trouble=f"the command {error}")
        self._failures_in_a_row[commit] = 0
        return sample

    def _set_up(self, commit: str) -> None:
        progress.report(f"Setting up {commit[:12]}")
        self._commits.check_out(commit, self._scratch / commit[:12])
        if not self._procedure.setup:
            return
        try:
            with self._logging(commit, "setup") as log:
                seconds = self._procedure.setup_timeout_s
                if status := self._execute(self._procedure.setup, commit, seconds, log, log):
                    raise _NoResults(_ending(status))
        except _NoResults as error:
            raise self._broken(commit, f"the set-up command {error}", "setup") from None

    def _warm_up(self, commit: str) -> Sample:
        """A checkout's first run fills caches, so it is in no pair."""
        for _ in range(_FIRST_TRIES):
            try:
                return self._measure(commit)
            except _NoResults as error:
                broken = self._broken(commit, f"the command {error}", "run")
                if isinstance(error, _TimedOut):
                    break
        raise broken

    def _measure(self, commit: str) -> Sample:
        procedure, folder = self._procedure, self._output.parent
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        self.run_count += 1
        with ExitStack() as files:
            stdout = log = files.enter_context(self._logging(commit, "run"))
            if not any("{output}" in argument for argument in procedure.command):
                stdout = files.enter_context(self._output.open("wb"))
            status = self._execute(procedure.command, commit, procedure.timeout_s, stdout, log)
        sample = self._read(commit, status)
        if self._first_status is None:
            self._first_status = status
            if status and not sample.failures:
                progress.log.warning(
                    "Warning: at %s, the command %s.", commit[:12], _ending(status)
                )
        # Test runners exit with 1 when a test fails. A command that does so for no stated reason
        # may have stopped half way, and would look fast.
        if status not in (0, self._first_status) and not sample.failures:
            raise _NoResults(_ending(status))
        self.known |= dict.fromkeys(sample.series)
        trouble = f"the command {_ending(status)}" if status else None
        return replace(sample, trouble=trouble).only(procedure.name, procedure.metric)

    def _read(self, commit: str, status: int) -> Sample:
        """A tool may add a suffix to `{output}`, or make it a folder."""
        ending = f"{_ending(status)} and " if status else ""
        folder = self._output.parent
        written = [path for path in folder.rglob("*") if path.is_file() and path.stat().st_size]
        if not written:
            names_it = any("{output}" in argument for argument in self._procedure.command)
            lack = (
                "wrote nothing to {output}" if names_it else "has no {output} and printed nothing"
            )
            raise _NoResults(ending + lack)
        path = written[0] if len(written) == 1 else folder
        try:
            checkout = self._scratch / commit[:12]
            sample, results = read_sample(path, self._procedure.labels, checkout, self.known)
        except LaptimeError as error:
            cause = str(error).replace(str(self._output), "{output}")
            with self._logging(commit, "run", "ab") as log:
                log.write(b"\nIts output began:\n" + written[0].read_bytes()[:500])
            raise _NoResults(f"{ending}wrote what laptime cannot read ({cause})") from None
        if not sample.series:
            raise _NoResults(f"{ending}measured nothing")
        self.last_results[commit] = results
        return sample

    @property
    def _output(self) -> Path:
        return self._scratch / "output" / "results"

    def _execute(
        self,
        template: tuple[str, ...],
        commit: str,
        timeout_s: float,
        stdout: IO[bytes],
        stderr: IO[bytes],
    ) -> int:
        checkout = self._scratch / commit[:12]
        texts = {"output": self._output, "checkout": checkout, "commit": commit}
        texts["name"] = self._procedure.name
        command = [_PLACEHOLDER.sub(lambda found: str(texts[found[1]]), a) for a in template]
        # A finding's name comes from a results file.
        if self._procedure.name.startswith("-") and any(a.startswith("{name}") for a in template):
            raise LaptimeError(
                f"The name {shown(self._procedure.name)} would be read as an option."
            )
        stderr.write(f"$ {shlex.join(command)}\n".encode(errors="backslashreplace"))
        stderr.flush()
        environment = outside_any_repository() | {"PWD": str(checkout)}
        try:
            return processes.run_into_files(
                command, timeout_s, checkout, environment, stdout, stderr
            )
        except processes.TimedOut:
            raise _TimedOut(f"timed out after {timeout_s:g} s") from None
        except OSError as error:
            hint = "; no shell splits it into words" if " " in command[0] else ""
            cause = f"{shown(command[0])}: {error.strerror}{hint}"
            raise _NoResults(f"could not start ({cause})") from None

    def _log(self, commit: str, kind: str) -> Path:
        return self._logs / f"{commit[:12]}-{kind}.log"

    @contextmanager
    def _logging(self, commit: str, kind: str, mode: str = "wb") -> Iterator[IO[bytes]]:
        with (path := self._log(commit, kind)).open(mode) as log:
            try:
                yield log
            finally:
                log.flush()
                mask_file(path)

    def _broken(self, commit: str, what: str, kind: str) -> Broken:
        log = self._log(commit, kind)
        end = log.read_bytes()[-_LOG_BYTES_SHOWN:].decode(errors="replace")
        lines = [f"  {line}" for line in end.splitlines()[-_LOG_LINES_SHOWN:]]
        return Broken(
            commit, "\n".join([f"At {commit[:12]}, {what}.", f"The end of {log}:", *lines])
        )


def _ending(status: int) -> str:
    if status < 0:
        return f"was killed ({signal.strsignal(-status)})"
    return f"exited with {status}"
