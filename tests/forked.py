"""The `laptime` command in a process of its own, forked from one that has done the imports."""

import multiprocessing
import os
import runpy
import subprocess
import sys
from contextlib import chdir
from multiprocessing import forkserver
from pathlib import Path
from tempfile import TemporaryDirectory

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.preloaded"])


def can_run(env=None, cwd=None, **others):
    """Python reads its own variables as it starts, so a change to one needs a new interpreter."""
    changed = {name for name, _ in (env or os.environ).items() ^ os.environ.items()}
    return not others and not any(name.startswith("PYTHON") for name in changed)


def run(arguments, timeout, env=None, cwd=None):
    # The server finds `tests` only in the folder in which it starts.
    with chdir(Path(__file__).parents[1]):
        forkserver.ensure_running()
    with TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        setting = (dict(env or os.environ), cwd or Path.cwd(), outputs)
        process = _FORKS.Process(target=_main, args=(arguments, *setting))
        process.start()
        try:
            process.join(timeout)
            assert not process.is_alive(), "timed out"
        finally:
            process.kill()
        said = [path.read_text() for path in outputs]
    return subprocess.CompletedProcess(arguments, process.exitcode, *said)


def _main(arguments, environment, folder, outputs):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    for descriptor, path in enumerate([Path(os.devnull), *outputs]):
        with path.open("w+") as stream:
            os.dup2(stream.fileno(), descriptor)
    sys.argv[1:] = arguments
    runpy.run_module("laptime", run_name="__main__")
