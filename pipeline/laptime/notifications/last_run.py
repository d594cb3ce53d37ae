"""Remembers the warehouse that `laptime run` last reported on.

The schedule, an acknowledgement or a run that failed late may have published since. Comparing
with the generation before this one would leave out what they changed.
"""

from pathlib import Path

import duckdb

from laptime.core.errors import LaptimeError
from laptime.core.files import write_atomically
from laptime.core.home import Home
from laptime.notifications.news import News, find_news
from laptime.notifications.snapshot import Snapshot, take_snapshot
from laptime.warehouse.publish import generations
from laptime.warehouse.published import connect, is_current


def last_reported(home: Home) -> Snapshot | None:
    """Call this under the writer's lock, before the run.

    Without a record that can be read, what is published now stands in for it. If an earlier
    laptime published that, there is nothing to compare with, and so no news.
    """
    try:
        return Snapshot.model_validate_json(_path(home).read_bytes())
    except (FileNotFoundError, ValueError):
        pass
    try:
        with connect(home.root) as database:
            if not is_current(database):
                return None
            snapshot = take_snapshot(database, home)
    except (LaptimeError, duckdb.Error):
        # There is no warehouse, or a damaged one that this run replaces. All it finds is news.
        snapshot = Snapshot()
    _remember(home, snapshot)
    return snapshot


def take_news(home: Home, before: Snapshot) -> News | None:
    """Call this under the same lock, after the run. None if nothing has been published since."""
    if generations.current(home) in (None, before.generation):
        return None
    with connect(home.root) as database:
        now = take_snapshot(database, home)
        news = find_news(database, before, now)
    _remember(home, now)
    return news


def _remember(home: Home, snapshot: Snapshot) -> None:
    write_atomically(_path(home), snapshot.model_dump_json())


def _path(home: Home) -> Path:
    return home.root / "last-run.json"
