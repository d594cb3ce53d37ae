"""dbt's command line, kept to one home folder and to one writer.

dbt can outlive a parent that is killed. So it holds a lock of its own, which the next writer
waits for, does not begin if its parent has already gone, and keeps its own time limit.
"""

import gc
import os
import sys
import threading
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from laptime.core.home import Home
from laptime.core.lock import hold_until_exit, locked
from laptime.warehouse.build import dbt_standby

# Dagster sets this one. Users' own DBT_ variables are meant for other projects.
_KEPT_VARIABLES = ("DBT_INDIRECT_SELECTION",)
_LOCK_NAME = "dbt.lock"

TIMEOUT_S = 6 * 3600
"""The largest builds take minutes. A dbt that hung would hold up every later run."""


def dbt_lock(home: Home) -> AbstractContextManager[int]:
    return locked(home.build / _LOCK_NAME, "another run's dbt to finish")


def main(project: str, root: str, memory_limit: str, parent_pid: str, *arguments: str) -> None:
    home = Home(Path(root))
    os.chdir(home.build)
    kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    is_standby = arguments[0] == dbt_standby.FLAG
    if (
        arguments[0] == "build"
        and (status := dbt_standby.hand_over((list(arguments), kept))) is not None
    ):
        sys.exit(status)

    for name in [name for name in os.environ if name.startswith("DBT_")]:
        del os.environ[name]
    os.environ.update(
        DBT_PROJECT_DIR=project,
        DBT_PROFILES_DIR=project,
        DBT_TARGET_PATH=str(home.build / "dbt"),
        DBT_LOG_PATH=str(home.build / "dbt"),
        DBT_LOG_FORMAT="json",
        DBT_LOG_LEVEL_FILE="none",
        LAPTIME_MEMORY_LIMIT=memory_limit,
    )
    # dbt is short-lived and allocates heavily, so collecting garbage only slows it.
    gc.disable()
    run = partial(_run, home, int(parent_pid))
    if is_standby:
        _warm_up()
        dbt_standby.serve(int(arguments[1]), run)
    else:
        sys.exit(run((list(arguments), kept)))


def _warm_up() -> None:
    """Does ahead what every build begins with, and what touches no file."""
    import dbt.cli.main
    import dbt.task.build  # noqa: F401
    from dbt.adapters.duckdb.credentials import DuckDBCredentials
    from dbt.contracts.project import Project

    for settings in (DuckDBCredentials, Project):
        settings.json_schema()


def _run(home: Home, parent_pid: int, request: dbt_standby.Request) -> int:
    timer = threading.Timer(TIMEOUT_S, _give_up)
    timer.daemon = True
    timer.start()
    # dbt keeps its databases open until the process ends, so the lock is never let go.
    hold_until_exit(home.build / _LOCK_NAME)
    if os.getppid() != parent_pid:
        sys.exit("The run that started dbt has ended.")
    from dbt.cli.main import cli

    arguments, variables = request
    os.environ.update(variables)
    try:
        cli(arguments)
    except SystemExit as ending:
        return int(ending.code or 0)
    finally:
        gc.freeze()
    return 0


def _give_up() -> None:
    try:
        print(f"dbt was stopped after {TIMEOUT_S / 3600:g} hours.", file=sys.stderr, flush=True)
    finally:
        # An orphan has nobody to tell, and must end all the same.
        os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
