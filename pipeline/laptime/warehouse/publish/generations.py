"""Published warehouses: a read-only file in a folder of its own, behind one symlink.

Renaming a new file over the old one would not do. A reader's leftover write-ahead log would
make it unopenable, and a process that reconnects would be handed its cached, old database.
"""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import duckdb

from laptime.core import clock
from laptime.core.files import sync_to_disk
from laptime.core.home import DATABASE_NAME, Home
from laptime.warehouse.publish import seal
from laptime.warehouse.published import WAREHOUSE_VERSION


def path_of(home: Home, generation: str) -> Path:
    return home.generations / generation / DATABASE_NAME


def current(home: Home) -> str | None:
    """The name of the generation that readers get."""
    return home.warehouse.resolve().parent.name if home.warehouse.exists() else None


def add(home: Home) -> str:
    """Turn the closed draft into a generation that nobody sees yet, and return its name."""
    with duckdb.connect(home.draft_database) as draft:
        draft.execute(f"create or replace macro main.laptime_version() as {WAREHOUSE_VERSION}")
    generation = f"{clock.now():%Y%m%dT%H%M%S.%f}"
    database = path_of(home, generation)
    database.parent.mkdir(parents=True)
    shutil.move(home.draft_database, database)
    database.chmod(0o444)
    database.touch()
    sync_to_disk(database)
    seal.seal(database)
    sync_to_disk(database.parent)
    return generation


def show(home: Home, generation: str, keep: int) -> None:
    """Point the symlink at a generation, and delete all but `keep` of them."""
    database, link = path_of(home, generation), home.build / "next-warehouse"
    link.unlink(missing_ok=True)
    link.symlink_to(database.relative_to(home.root))
    link.replace(home.warehouse)
    sync_to_disk(home.root)
    # A reader that has one of these open keeps its data until it disconnects.
    older = sorted(set(home.generations.iterdir()) - {database.parent}, reverse=True)
    for stale in older[keep - 1 :]:
        shutil.rmtree(stale, ignore_errors=True)


def remove_unfinished(home: Home) -> None:
    """Those that a killed run left. Call this under the writer's lock."""
    for folder in home.generations.glob("*"):
        if folder.name != current(home) and not seal.is_sealed(folder / DATABASE_NAME):
            shutil.rmtree(folder, ignore_errors=True)


def published_at(home: Home) -> datetime:
    """The start of 1970, if nothing is published."""
    timestamp = home.warehouse.stat().st_mtime if home.warehouse.exists() else 0
    return datetime.fromtimestamp(timestamp, UTC)
