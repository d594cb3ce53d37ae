"""Runs another program for a bounded time, and leaves none of its processes behind."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

# Real work needs a handful, or one for each core if a user's file compiles something on import.
_MOST_PROCESSES = 100 + (os.cpu_count() or 1) * 2
_SECONDS_BETWEEN_COUNTS = 0.5
# Its input closes when laptime ends in any way, even by kill -9, which no handler would see.
_WATCHDOG = 'read -r _; kill -s KILL -- "-$0"'


class TimedOut(Exception):
    """The program was still running when its time was up."""


class RanAway(TimedOut):
    """It was stopped early, since it kept starting processes."""


def run(
    command: Sequence[str],
    timeout_s: float,
    input: bytes = b"",
    environment: Mapping[str, str] | None = None,
    stderr: int = subprocess.PIPE,
) -> subprocess.CompletedProcess[bytes]:
    """The program has no terminal, so it fails where it would wait for an answer."""
    # A file, since `communicate` stops feeding a pipe once it has timed out.
    with tempfile.TemporaryFile() as stdin:
        stdin.write(input)
        stdin.seek(0)
        process = subprocess.Popen(
            command,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env=environment,
            start_new_session=True,
        )
    with process, _ending_group(process.pid):
        output, errors = _wait(process, timeout_s)
    return subprocess.CompletedProcess(command, process.returncode, output, errors)


def run_into_files(
    command: Sequence[str],
    timeout_s: float,
    folder: Path,
    environment: Mapping[str, str],
    stdout: IO[bytes],
    stderr: IO[bytes],
) -> int:
    """Returns the exit status. Nothing watches the program meanwhile, since it may be timed."""
    process = subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        stderr=stderr,
        start_new_session=True,
    )
    with process, _ending_group(process.pid):
        try:
            return process.wait(timeout_s)
        except subprocess.TimeoutExpired:
            raise TimedOut from None


def kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


@contextmanager
def _ending_group(leader: int) -> Iterator[None]:
    watchdog = None
    try:
        watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, str(leader)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        yield
    finally:
        kill_group(leader)
        if watchdog:
            watchdog.kill()
            watchdog.communicate()


def _wait(process: subprocess.Popen[bytes], timeout_s: float) -> tuple[bytes, bytes]:
    deadline = time.monotonic() + timeout_s
    while (left_s := deadline - time.monotonic()) > 0:
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=min(left_s, _SECONDS_BETWEEN_COUNTS))
        if _group_size(process.pid) > _MOST_PROCESSES:
            raise RanAway
    raise TimedOut


def _group_size(leader: int) -> int:
    import psutil

    size = 0
    for pid in psutil.pids():
        with suppress(ProcessLookupError, PermissionError):
            size += os.getpgid(pid) == leader
    return size
