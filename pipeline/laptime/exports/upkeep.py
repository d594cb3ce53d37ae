"""Keeps the home's `exports/` in step with the published warehouse."""

from pathlib import Path

from laptime.core.files import write_atomically
from laptime.core.hashing import short_hash
from laptime.core.home import Home
from laptime.core.settings import Settings
from laptime.exports import folder
from laptime.warehouse.publish import generations
from laptime.warehouse.published import connect_current

_MADE_FROM = ".made-from"


def are_current(home: Home, settings: Settings) -> bool:
    try:
        is_same = (home.exports / _MADE_FROM).read_text() == _made_from(home, settings)
    except (OSError, ValueError):
        return False
    return is_same and folder.is_whole(home.exports)


def refresh(home: Home, settings: Settings, marts_only: bool = False) -> list[Path]:
    """`marts_only` is enough after a publish that changed no list and no plan."""
    export = folder.export_marts if marts_only else folder.export_everything
    written = []
    if settings.exports.marts or not marts_only:
        with connect_current(home.root) as database:
            written = export(database, settings, home.exports)
    write_atomically(home.exports / _MADE_FROM, _made_from(home, settings))
    return written


def _made_from(home: Home, settings: Settings) -> str:
    return short_hash(generations.current(home), settings.exports.model_dump())
