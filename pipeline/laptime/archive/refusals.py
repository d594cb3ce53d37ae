"""`rejected/`: a folder for each refused file, holding the file and the reason."""

import json
import re
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath

from laptime.core.files import write_atomically, write_json
from laptime.core.home import Home
from laptime.core.labels import Labels

_RECORD = "refusal.json"
_RETIRED = "mended.json"
_REASON = "reason.txt"


@dataclass(frozen=True)
class Refusal:
    refusal_id: str
    name: str
    origin: str
    format: str | None
    table: str | None
    """The raw table that the file was meant for, if that much is known."""
    labels: Labels
    refused_at: datetime
    reason: str
    is_held: bool = False
    """Whether `laptime accept` can let it in as it is."""

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}"


class Refusals:
    def __init__(self, home: Home) -> None:
        self.folder = home.rejected

    def add(self, refusal: Refusal, content: bytes | None) -> None:
        folder = self.folder / refusal.refusal_id
        if content is not None:
            write_atomically(self.content_path(refusal), content)
        write_atomically(folder / _REASON, f"{refusal}\n")
        write_json(folder / _RECORD, {**asdict(refusal), "labels": refusal.labels.to_json()})

    def content_path(self, refusal: Refusal) -> Path:
        name = re.sub(r"[^\w.+-]", "_", PurePosixPath(refusal.name).name, flags=re.ASCII)[-100:]
        is_taken = name in (_RECORD, _RETIRED, _REASON) or not name.strip(".")
        return self.folder / refusal.refusal_id / (f"file-{name}" if is_taken else name)

    def all(self, with_retired: bool = False) -> list[Refusal]:
        """Oldest first. Users may tidy this folder, so what cannot be read is passed over."""
        refusals = []
        names = (_RECORD, _RETIRED) if with_retired else (_RECORD,)
        for path in (path for name in names for path in self.folder.glob(f"*/{name}")):
            try:
                stored = json.loads(path.read_bytes())
                stored["labels"] = Labels.from_json(stored["labels"])
                stored["refused_at"] = datetime.fromisoformat(stored["refused_at"])
                refusals.append(Refusal(**stored))
            except (OSError, ValueError, KeyError, TypeError):
                continue
        return sorted(refusals, key=lambda refusal: refusal.refused_at)

    def has(self, refusal_id: str) -> bool:
        return (self.folder / refusal_id / _RECORD).exists()

    def retire(self, refusal_id: str) -> None:
        """It is no longer listed, but the file and the reason stay."""
        with suppress(FileNotFoundError):
            (self.folder / refusal_id / _RECORD).replace(self.folder / refusal_id / _RETIRED)

    def remove(self, refusal_id: str) -> None:
        shutil.rmtree(self.folder / refusal_id, ignore_errors=True)
