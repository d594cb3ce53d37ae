"""`python -m tests.faults.dying HOME POINT` builds a home, and is killed at that point."""

import os
import signal
import sys

from laptime.archive.loads import Rows
from laptime.core.home import Home
from laptime.warehouse.load import changes
from laptime.warehouse.publish import generations
from tests import in_process
from tests.support import build

# A function, and which of its calls is never made.
POINTS = {
    "storing rows": (Rows, "add", 3),
    "loading": (changes, "note", 2),
    "building": (in_process, "materialize", 25),
    "before the generation is made": (generations, "add", 1),
    "before the generation is recorded": (generations, "sync_to_disk", 2),
    "before the link is swapped": (generations, "show", 1),
}

if __name__ == "__main__":
    owner, name, fatal_call = POINTS[sys.argv[2]]
    original, calls = getattr(owner, name), []

    def counting(*arguments):
        calls.append(arguments)
        if len(calls) == fatal_call:
            os.kill(os.getpid(), signal.SIGKILL)
        return original(*arguments)

    setattr(owner, name, counting)
    build(Home.find(sys.argv[1]))
