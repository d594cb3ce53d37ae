"""The program `laptime-dbt`: dbt's command line, kept to one home folder and to one writer.

dbt can outlive a parent that is killed. So it holds a lock of its own, which the next writer
waits for, does not begin if its parent has already gone, and keeps its own time limit.
"""

import gc
import os
import sys
import threading
from contextlib import AbstractContextManager
from importlib.metadata import version
from pathlib import Path

from laptime.core.home import Home
from laptime.core.lock import hold_until_exit, locked

_LOCK_NAME = "dbt.lock"

TIMEOUT_S = 6 * 3600
"""The largest builds take minutes. A dbt that hung would hold up every later run."""


def dbt_lock(home: Home) -> AbstractContextManager[int]:
    return locked(home.build / _LOCK_NAME, "another run's dbt to finish")


def main() -> None:
    if len(sys.argv) < 6:
        # dagster-dbt asks for `--version`, for which dbt itself would look for updates online.
        print(f"dbt {version('dbt-core')}. Run it as `laptime dbt`.")
        return
    project, target, memory_limit, writer_pid, *arguments = sys.argv[1:]
    os.chdir(project)
    # Users' own settings of dbt are meant for other projects.
    for name in list(os.environ):
        if name.startswith("DBT_") and not name.startswith("DBT_ENV_"):
            del os.environ[name]
    os.environ.update(
        DBT_TARGET_PATH=target,
        DBT_LOG_PATH=target,
        DBT_LOG_LEVEL_FILE="none",
        DBT_PROFILES_DIR=project,
        LAPTIME_MEMORY_LIMIT=memory_limit,
    )
    if int(writer_pid):
        _become_the_writer(Path(project).parents[1], int(writer_pid))
    # dbt is short-lived and allocates heavily, so collecting garbage only slows it.
    gc.disable()
    from dbt.cli.main import cli

    try:
        cli(arguments, prog_name="laptime dbt")
    finally:
        gc.freeze()


def _become_the_writer(build_folder: Path, parent_pid: int) -> None:
    timer = threading.Timer(TIMEOUT_S, _give_up)
    timer.daemon = True
    timer.start()
    # dbt keeps its databases open until the process ends, so the lock is never let go.
    hold_until_exit(build_folder / _LOCK_NAME)
    if os.getppid() != parent_pid:
        sys.exit("The run that started dbt has ended.")


def _give_up() -> None:
    try:
        print(f"dbt was stopped after {TIMEOUT_S / 3600:g} hours.", file=sys.stderr, flush=True)
    finally:
        # An orphan has nobody to tell, and must end all the same.
        os._exit(1)
