"""Brings what an earlier release stored up to the present format.

A step reads and writes plain JSON, so that it means the same however the classes change. It must
do no harm if it is repeated, or if some files are already in the newer format: a kill can
interrupt it, and `laptime ingest` adds files without waiting for it.
"""

from laptime.archive.migrations import to_version_2
from laptime.core import progress
from laptime.core.home import Home

_STEPS = {2: to_version_2.migrate}


def migrate(home: Home) -> None:
    """Call this under the writer's lock, before anything is loaded."""
    version, created_on = Home.create(home.root).read_format()
    for next_version, step in _STEPS.items():
        if version < next_version:
            progress.report(f"Upgrading the home folder to format {next_version}")
            step(home)
            home.write_format(next_version, created_on)
