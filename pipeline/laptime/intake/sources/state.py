"""What is remembered of each source between runs: how far it was read, and how that went."""

import json
import time
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from laptime.core import clock
from laptime.core.files import write_json
from laptime.core.home import Home

STALE_AFTER = timedelta(hours=48)
_LABELS_FOLLOW_S = 3600


@dataclass
class SourceState:
    name: str
    settings_hash: str = ""
    seen: dict[str, str] = field(default_factory=dict)
    """Each kind of source notes here what it need not read again."""
    pulled_at: datetime | None = None
    error: str | None = None
    early: dict[str, str] = field(default_factory=dict)
    """The files that were read while their labels could still be on the way, each with the
    `laptime.json` that it had."""
    refused: dict[str, str] = field(default_factory=dict)
    """If what it last brought was of no use, the reasons, by the ids of the refusals."""

    @property
    def condition(self) -> str:
        if self.error:
            return "failed, stale"
        return "ok" if self.pulled_at and clock.now() - self.pulled_at < STALE_AFTER else "stale"

    def has_late_labels(self, key: str, written_at: float, labels: str, labelled_at: float) -> bool:
        """Whether a nearer `laptime.json` was written with a file, and came after it was read."""
        is_other = self.early.get(key, labels) != labels
        return bool(labels) and is_other and abs(labelled_at - written_at) < _LABELS_FOLLOW_S

    def note_labels(self, key: str, written_at: float, labels: str) -> None:
        """For a file that has been read, or that is `early`."""
        self.early.pop(key, None)
        if time.time() - written_at < _LABELS_FOLLOW_S:
            self.early[key] = labels

    def save(self, home: Home) -> None:
        write_json(state_path(home, self.name), asdict(self))


def state_path(home: Home, name: str) -> Path:
    return home.sources / f"{name}.json"


def load_state(home: Home, name: str) -> SourceState:
    """A lost state costs only time: what is read again is already in the archive."""
    try:
        state = SourceState(**json.loads(state_path(home, name).read_bytes()))
        state.pulled_at = state.pulled_at and datetime.fromisoformat(str(state.pulled_at))
    except (FileNotFoundError, ValueError, TypeError):
        return SourceState(name)
    return state


def all_states(home: Home) -> list[SourceState]:
    return [load_state(home, path.stem) for path in sorted(home.sources.glob("*.json"))]
