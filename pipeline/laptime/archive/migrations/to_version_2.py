"""From format 1, which two releases wrote. What is damaged is left for the run to report."""

import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from gzip import BadGzipFile
from pathlib import Path

from laptime.archive.migrations import renamed_devices, renamed_series
from laptime.core.files import sync_to_disk, write_json
from laptime.core.home import Home
from laptime.core.lock import locked
from laptime.core.tabular import Record
from laptime.core.text import valid_text

_UNREADABLE = (FileNotFoundError, BadGzipFile, EOFError, zlib.error, ValueError)
_DAMAGE = (*_UNREADABLE, LookupError, TypeError, AttributeError)


def migrate(home: Home) -> None:
    acknowledgements = list(home.archive.glob("acknowledgements/*.json"))
    notifications = home.root / "notifications.json"
    stored_ids: set[str] = set()
    for path in (*acknowledgements, notifications):
        with suppress(*_DAMAGE):
            stored_ids.update(_read(path)["announced" if path == notifications else "covers"])

    new_ids: set[tuple[str, str]] = set()
    for path in home.archive.glob("loads/*.json"):
        _update(path, _valid_labels)
        with suppress(*_DAMAGE):
            if stored_ids:
                load = _read(path)
                renamed = renamed_devices if load["format"] == "nvbench" else renamed_series
                pairs = renamed.renamed_ids(load, path.with_suffix(".gz"))
                new_ids.update(pair for pair in pairs if pair[0] in stored_ids)

    def with_new_ids(ids: list[str]) -> list[str]:
        own = set(ids)
        return sorted(own | {new for old, new in new_ids if old in own})

    def of_acknowledgement(old: Record) -> Record:
        return {"covers": with_new_ids(old["covers"]), "names_runs": old.get("names_runs", False)}

    for path in acknowledgements:
        _update(path, of_acknowledgement)
    with locked(home.root / ".notifications.lock", "another process to send notifications"):
        _update(notifications, lambda old: {"announced": with_new_ids(old["announced"])})
    # Tests had other names then, and findings other rules, so old trouble would pass for news.
    (home.root / "last-run.json").unlink(missing_ok=True)


def _valid_labels(load: Record) -> Record:
    """A label could hold bytes that are not UTF-8."""
    return {"labels": {name: valid_text(text) for name, text in load["labels"].items()}}


def _read(path: Path) -> Record:
    return dict(json.loads(path.read_bytes()))


def _update(path: Path, changes: Callable[[Record], Record]) -> None:
    try:
        old = _read(path)
        new = old | changes(old)
    except _DAMAGE:
        return
    if new != old:
        write_json(path, new)
        # After a power cut, the new version must not stand without this change.
        sync_to_disk(path.parent)
