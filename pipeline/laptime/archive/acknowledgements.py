"""Triage decisions. They are users' own data, so they live in the archive."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime

from laptime.core import progress
from laptime.core.files import write_json
from laptime.core.home import Home


@dataclass(frozen=True)
class Acknowledgement:
    id: str
    project: str
    covers: list[str]
    """The ids of the finding and its changes, and those they get if a start moves a run or two."""
    note: str | None
    acknowledged_at: datetime
    names_runs: bool
    """False for the first release's, whose ids name the day of a test's change and not its run."""


class Acknowledgements:
    def __init__(self, home: Home) -> None:
        self.folder = home.archive / "acknowledgements"

    def add(self, acknowledgement: Acknowledgement) -> None:
        write_json(self.folder / f"{acknowledgement.id}.json", asdict(acknowledgement))

    def remove(self, acknowledgement: Acknowledgement) -> None:
        (self.folder / f"{acknowledgement.id}.json").unlink(missing_ok=True)

    def all(self) -> list[Acknowledgement]:
        found = []
        for path in sorted(self.folder.glob("*.json")):
            try:
                stored = json.loads(path.read_bytes())
                stored["acknowledged_at"] = datetime.fromisoformat(stored["acknowledged_at"])
                found.append(Acknowledgement(**stored))
            except (ValueError, KeyError, TypeError):
                progress.log.warning("Warning: %s is damaged. Restore it, or delete it.", path)
        return found
