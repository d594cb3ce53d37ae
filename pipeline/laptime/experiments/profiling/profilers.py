"""Gets a profile of one run: from the command itself, from torch's profiler, or from py-spy."""

import re
import shutil
import sys
from pathlib import Path

from laptime.core.errors import BadInput, LaptimeError
from laptime.core.labels import Labels
from laptime.experiments.checkouts import Checkouts, NoResults, ending
from laptime.formats.parsing.document import Document
from laptime.formats.profiles import folded, read_profile
from laptime.formats.profiles.profile import Frame, Profile, Stack

_SAMPLES_A_SECOND = 400
# py-spy now and then loses a process that is still starting.
_ATTEMPTS = 4
# py-spy does not pass the command's exit status on, and kills it as soon as no Python is running.
# So the command has a parent in Python, which notes its status.
_PARENT = (
    *(sys.executable, "-I", "-S", "-c"),
    "import subprocess, sys; print(subprocess.call(sys.argv[2:]), file=open(sys.argv[1], 'w'))",
)
# py-spy begins each stack with its process, and keeps any line break in a command or a name.
_BREAK_IN_A_STACK = re.compile(rb"\r|\n(?!process \d)")
# A thread that waits here grows with whatever it waits for.
_WAITS = re.compile(
    r"(^|/)(threading|selectors|queue|subprocess|socket|connection|thread|popen_fork|gateway_base)\.py$"
)
_INSTALLED = re.compile(r".*/(site-packages|dist-packages|lib/python3[\d.t]*)/")
_OF_THE_WORKER = "sweep/worker/"


class Profiler:
    def __init__(self, checkouts: Checkouts) -> None:
        self._checkouts = checkouts
        swept = checkouts.procedure.swept
        self._is_torchs, self._needs_py_spy = bool(swept and swept.is_in_torch), False
        self._statuses: list[int] = []

    def warm_up(self, commit: str) -> None:
        """A checkout's first run fills caches, and shows whether the command profiles itself."""
        checkouts = self._checkouts
        checkouts.set_up(commit)
        with checkouts.blaming(commit):
            self._check(checkouts.run(commit, is_profiled=True))
            if len(self._statuses) == 1:
                self._needs_py_spy = not self._is_torchs and self._written() is None

    def profile(self, commit: str) -> Profile:
        checkouts = self._checkouts
        with checkouts.blaming(commit):
            if self._needs_py_spy:
                found = self._by_py_spy(commit)
            else:
                self._check(checkouts.run(commit, is_profiled=True))
                if not (written := self._written()) or not written.seconds:
                    raise NoResults("wrote no profile, or an empty one")
                found = written.with_stacks(_of_the_operator) if self._is_torchs else written
        folder = f"{checkouts.folder(commit).resolve()}/"

        def placed(frame: Frame) -> Frame:
            file = _INSTALLED.sub(
                "", frame.file.removeprefix(folder).removeprefix(f"{checkouts.folder(commit)}/")
            )
            return frame._replace(file=file)

        return found.with_stacks(lambda stack: tuple(map(placed, stack)))

    def _check(self, status: int) -> None:
        """A command that stops half way would seem to have shrunk, or to have no cause."""
        self._statuses.append(status)
        # A test runner exits with 1 if any test fails, and has results to show for it.
        is_known = status == self._statuses[0] == 1 and self._has_results()
        if status and not is_known:
            raise NoResults(ending(status))

    def _has_results(self) -> bool:
        return self._checkouts.procedure.names_output and bool(self._checkouts.written())

    def _written(self) -> Profile | None:
        """A sweep writes one for each case, and they add up. A command's first counts."""
        checkouts = self._checkouts
        paths = checkouts.written() if checkouts.procedure.names_output else []
        found = filter(None, map(self._read, paths))
        return sum(found, Profile({})) if self._is_torchs else next(found, None)

    def _read(self, path: Path) -> Profile | None:
        try:
            labels = self._checkouts.procedure.labels
            return read_profile(Document(path.name, path.read_bytes(), labels))
        except BadInput as error:
            raise NoResults(f"wrote a profile that laptime cannot read ({error})") from None

    def _by_py_spy(self, commit: str) -> Profile:
        for _ in range(_ATTEMPTS):
            if found := self._try_py_spy(commit):
                return found
        raise NoResults(
            "wrote no profile to {output}, and py-spy saw no Python run in it. Have it write "
            "folded stacks, pprof or a Chrome trace there"
        )

    def _try_py_spy(self, commit: str) -> Profile | None:
        stacks, status = (self._checkouts.scratch / name for name in ("stacks.txt", "status.txt"))
        for path in (stacks, status):
            path.unlink(missing_ok=True)
        py_spy = [
            *(_find_py_spy(), "record", "--format=raw", f"--rate={_SAMPLES_A_SECOND}"),
            *("--idle", "--subprocesses", "--full-filenames", f"--output={stacks}", "--"),
        ]
        self._checkouts.run(commit, under=[*py_spy, *_PARENT, str(status)])
        said = self._checkouts.end_of_log(commit)
        if status.exists() and status.stat().st_size and stacks.exists():
            self._check(int(status.read_text()))
            lines = _BREAK_IN_A_STACK.sub(b" ", stacks.read_bytes())
            document = Document(stacks.name, lines, Labels(encoding="utf-8"))
            found = folded.read(document, 1 / _SAMPLES_A_SECOND).with_stacks(_of_the_command)
            if found.seconds:
                return found
        if re.search("(?i)permission denied|not permitted|requires root", said):
            raise LaptimeError(
                "py-spy may not read the command's memory here. On Linux it needs ptrace: set "
                "kernel.yama.ptrace_scope to 0 or 1, and give a container --cap-add SYS_PTRACE. "
                "On macOS it needs root."
            )
        return None


def _find_py_spy() -> str:
    if found := shutil.which("py-spy") or shutil.which(Path(sys.executable).with_name("py-spy")):
        return str(found)
    raise LaptimeError(
        "py-spy is not installed, and profiles a Python command. Run `pip install py-spy`, or have "
        "the command write folded stacks, pprof or a Chrome trace to {output}."
    )


def _of_the_command(stack: Stack) -> Stack:
    """Without its parent's, without waits, and without the frames that name a process."""
    if sum(frame.name.startswith("process ") for frame in stack) < 2:
        return ()
    frames = tuple(frame for frame in stack if frame.file)
    is_waiting = frames and "/lib/python" in frames[-1].file and _WAITS.search(frames[-1].file)
    return () if is_waiting else frames


def _of_the_operator(stack: Stack) -> Stack:
    """What lies under the worker's call of it. Autograd has threads of its own."""
    own = [at for at, frame in enumerate(stack) if _OF_THE_WORKER in frame.file]
    if not own:
        return () if any("torch/profiler/" in frame.file for frame in stack) else stack
    return stack[own[-1] + 1 :] if stack[own[-1]].name == "__call__" else ()
