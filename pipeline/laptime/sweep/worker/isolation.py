"""Runs a function in a forked child that leads its own process group, and leaves nothing behind."""

import ctypes
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

_GRACE_S = 3
_PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """On Linux, a descendant that leaves its process group still ends up as ours to kill."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def run_isolated(work: Callable[[], None], log: Path, timeout_s: float) -> int | None:
    """The child's exit status, negative for a signal; None if it timed out."""
    lifeline, parent_end = os.pipe()
    child = os.fork()
    if child == 0:
        os.close(parent_end)
        _be_child(work, log, lifeline)
    os.close(lifeline)
    with suppress(OSError):
        os.setpgid(child, child)
    status = None
    try:
        status = _wait(child, timeout_s)
        return status
    finally:
        if status is None:
            _signal_group(child, signal.SIGTERM)
            _wait(child, _GRACE_S)
        _signal_group(child, signal.SIGKILL)
        _kill_adopted()
        os.close(parent_end)


def _be_child(work: Callable[[], None], log: Path, lifeline: int) -> NoReturn:
    status = 1
    try:
        os.setpgid(0, 0)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, signal.SIG_DFL)
        output = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o644)
        for source, target in ((os.open(os.devnull, os.O_RDONLY), 0), (output, 1), (output, 2)):
            os.dup2(source, target)
        threading.Thread(target=_die_with_parent, args=(lifeline,), daemon=True).start()
        work()
        status = 0
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(Exception):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(status)


def _die_with_parent(lifeline: int) -> None:
    os.read(lifeline, 1)
    os.killpg(0, signal.SIGKILL)


def _wait(child: int, timeout_s: float) -> int | None:
    started = time.monotonic()
    while (now := time.monotonic()) < started + timeout_s:
        pid, status = os.waitpid(child, os.WNOHANG)
        if pid:
            return os.waitstatus_to_exitcode(status)
        # Often at first, when most operators finish; then rarely, so as not to disturb them.
        time.sleep(min(0.002 + (now - started) / 20, 0.2))
    return None


def _signal_group(leader: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, number)


def _kill_adopted() -> None:
    listing = Path(f"/proc/self/task/{os.getpid()}/children")
    deadline = time.monotonic() + _GRACE_S
    # A process that is stuck in a driver cannot die, and must not hold the sweep up.
    while (
        listing.exists() and (pids := listing.read_text().split()) and time.monotonic() < deadline
    ):
        for pid in map(int, pids):
            with suppress(ProcessLookupError, ChildProcessError, PermissionError):
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, os.WNOHANG)
        time.sleep(0.002)
