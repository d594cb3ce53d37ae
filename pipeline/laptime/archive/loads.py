"""The archive: every accepted file with its labels. Everything else is derived from it.

A load is two files, `<id>.gz` and `<id>.json`. The record is written last and removed first, so
a load either exists whole or not at all, and adding one needs no lock.
"""

import gzip
import hashlib
import json
import os
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

from laptime.core.errors import BadInput, LaptimeError
from laptime.core.files import GZIP_MAGIC, as_json, replacing, write_together
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.core.masking import masked

_GZIP_LEVEL = 4


@dataclass(frozen=True)
class Load:
    load_id: str
    name: str
    origin: str
    """What brought the file in: `ingest`, `inbox`, `demo` or a source's name."""
    format: str
    labels: Labels
    measured_on: date
    arrived_at: datetime
    sha256: str
    came_gzipped: bool
    snapshot_scope: str | None
    """Of the loads that share a scope and a date, the last to arrive counts. None: all do."""
    row_counts: dict[str, int]
    warnings: list[str]
    likeness: dict[str, Any] | None = None
    """Tells the same run in another format, should their folder be ingested again."""


def gzipped(content: bytes) -> bytes:
    return (
        content if content.startswith(GZIP_MAGIC) else gzip.compress(content, _GZIP_LEVEL, mtime=0)
    )


class Rows:
    """`archive/rows/<table>/<load>.parquet`: the validated rows of each archived file.

    A run later gathers those of test reports into larger files, whose names have an underscore.
    They are a cache. Rows that are missing, damaged or out of date are read from the bytes again.
    """

    def __init__(self, home: Home) -> None:
        self.folder = home.archive / "rows"

    def path(self, table_name: str, load_id: str) -> Path:
        return self.folder / table_name / f"{load_id}.parquet"

    def ids(self, table_name: str) -> set[str]:
        return {
            path.stem
            for path in (self.folder / table_name).glob("*.parquet")
            if "_" not in path.stem
        }

    def add(self, load_id: str, parquet_by_table: Mapping[str, bytes]) -> None:
        for table_name, parquet in parquet_by_table.items():
            with replacing(self.path(table_name, load_id), is_durable=False) as scratch:
                scratch.write_bytes(parquet)

    def remove(self, load_id: str) -> None:
        for path in self.folder.glob(f"*/{load_id}.parquet"):
            path.unlink(missing_ok=True)


class Archive:
    def __init__(self, home: Home) -> None:
        self.folder = home.archive / "loads"
        self.rows = Rows(home)

    def ids(self) -> set[str]:
        names = os.listdir(self.folder) if self.folder.exists() else []  # noqa: PTH208
        return {name.removesuffix(".json") for name in names if name.endswith(".json")}

    def record_path(self, load_id: str) -> Path:
        return self.folder / f"{load_id}.json"

    def content_path(self, load_id: str) -> Path:
        return self.folder / f"{load_id}.gz"

    def get(self, load_id: str) -> Load | None:
        """None if there is no such load, or its record cannot be read."""
        try:
            stored = json.loads(self.record_path(load_id).read_bytes())
            stored["labels"] = Labels.from_json(stored["labels"])
            stored["measured_on"] = date.fromisoformat(stored["measured_on"])
            stored["arrived_at"] = datetime.fromisoformat(stored["arrived_at"])
            stored["row_counts"] = dict(stored["row_counts"])
            if not isinstance(stored["warnings"], list):
                return None
            return Load(**{**stored, "warnings": list(map(masked, stored["warnings"]))})
        except (FileNotFoundError, ValueError, KeyError, TypeError, LaptimeError):
            return None

    def loads(self) -> list[Load]:
        """In order of arrival."""
        loads = filter(None, map(self.get, self.ids()))
        return sorted(loads, key=lambda load: (load.arrived_at, load.load_id))

    def add(self, contents: Sequence[tuple[Load, bytes]]) -> None:
        """Each load comes with its file as `gzipped` gives it."""
        write_together({self.content_path(load.load_id): stored for load, stored in contents})
        write_together(
            {
                self.record_path(load.load_id): as_json(
                    {**vars(load), "labels": load.labels.to_json()}
                )
                for load, _ in contents
            }
        )

    def content(self, load: Load) -> bytes:
        """The file exactly as it arrived."""
        path = self.content_path(load.load_id)
        try:
            stored = path.read_bytes()
            content = stored if load.came_gzipped else gzip.decompress(stored)
        except (OSError, EOFError, zlib.error) as error:
            raise BadInput(f"the archived copy is damaged ({error})", str(path)) from error
        if hashlib.sha256(content).hexdigest() != load.sha256:
            raise BadInput("the archived copy is damaged (its checksum is wrong)", str(path))
        return content

    def is_intact(self, load: Load) -> bool:
        try:
            self.content(load)
        except BadInput:
            return False
        return True

    def is_touched(self, load_id: str, since_ns: int) -> bool:
        """Whether its content or record has been written, replaced or deleted since then."""
        try:
            # Unlike the modification time, this one cannot be set back by a copy or a restore.
            return any(
                os.stat(f"{self.folder}/{load_id}{suffix}").st_ctime_ns >= since_ns  # noqa: PTH116
                for suffix in (".gz", ".json")
            )
        except OSError:
            return True

    def remove(self, load_id: str) -> None:
        self.rows.remove(load_id)
        self.record_path(load_id).unlink(missing_ok=True)
        self.content_path(load_id).unlink(missing_ok=True)
