"""Runs many commands of one laptime, which takes over a second to start.

It is started as a script, because that laptime may be older than this package. Each line of input
is a folder and the arguments to use there. Each line of output is a status and what was printed.
The status is null if laptime crashed.
"""

import contextlib
import io
import json
import sys
import traceback

import typer

from laptime.cli import app
from laptime.core.errors import LaptimeError

COMMAND = typer.main.get_command(app)


def status_of(arguments: list[str]) -> int | None:
    try:
        return COMMAND.main(arguments, prog_name="laptime", standalone_mode=False) or 0
    except LaptimeError as error:
        print(error)
        return 1
    except Exception:
        traceback.print_exc()
        return None


if __name__ == "__main__":
    for line in sys.stdin.readlines():
        folder, arguments = json.loads(line)
        printed = io.StringIO()
        with (
            contextlib.chdir(folder),
            contextlib.redirect_stdout(printed),
            contextlib.redirect_stderr(printed),
        ):
            status = status_of(arguments)
        print(json.dumps([status, printed.getvalue()]))
