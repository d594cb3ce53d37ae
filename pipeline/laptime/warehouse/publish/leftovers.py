"""What killed processes leave behind."""

import shutil
import time
from contextlib import suppress

from laptime.core.home import DATABASE_NAME, Home
from laptime.warehouse.publish import seal

# `ingest` and sweeps write without the lock, so a younger scratch file may still be in use.
_ABANDONED_AFTER_S = 24 * 3600


def remove(home: Home) -> None:
    """Call this under the writer's lock."""
    current = home.warehouse.resolve().parent
    for folder in home.generations.glob("*"):
        if folder != current and not seal.is_sealed(folder / DATABASE_NAME):
            shutil.rmtree(folder, ignore_errors=True)
    folders = (home.archive, home.rejected, home.exports, home.report, home.build)
    for path in (path for folder in folders for path in folder.rglob(".*.partial")):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _ABANDONED_AFTER_S:
                path.unlink()
