"""The home folder: where each thing that laptime stores is kept."""

import json
import os
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from laptime.core import clock
from laptime.core.errors import LaptimeError
from laptime.core.files import write_json

FORMAT_VERSION = 2
DATABASE_NAME = "warehouse.duckdb"


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def find(cls, path: str | os.PathLike[str] | None = None) -> "Home":
        """The home at `path`, else `LAPTIME_HOME`, else `./laptime-data`. Creates nothing."""
        chosen = path or os.environ.get("LAPTIME_HOME") or "laptime-data"
        home = cls(Path(chosen).expanduser().resolve())
        if home.format_file.exists():
            home.read_format()
        return home

    @classmethod
    def create(cls, path: str | os.PathLike[str] | None = None) -> "Home":
        """As `find`, and set the folder up if this is its first use."""
        home = cls.find(path)
        home.inbox.mkdir(parents=True, exist_ok=True)
        if not home.format_file.exists():
            # An archive that has lost this file may be of any version, so it gets every migration.
            has_archive = any(home.archive.glob("*/*"))
            home.write_format(1 if has_archive else FORMAT_VERSION, clock.today())
        return home

    def created_on(self) -> date:
        """The first day on which files could arrive."""
        return self.read_format()[1]

    def write_format(self, version: int, created_on: date) -> None:
        write_json(self.format_file, {"version": version, "created_on": created_on})

    def read_format(self) -> tuple[int, date]:
        """The version and the day of creation. Refuses a home that it cannot understand."""
        try:
            stamp = json.loads(self.format_file.read_bytes())
            if stamp["version"] > FORMAT_VERSION:
                raise LaptimeError(
                    f"{self.root} was written by a newer laptime (format {stamp['version']}; "
                    f"this one reads up to {FORMAT_VERSION}). Upgrade laptime."
                )
            return stamp["version"], date.fromisoformat(stamp["created_on"])
        except (ValueError, KeyError, TypeError) as error:
            raise LaptimeError(
                f"{self.format_file} is damaged ({error}). Restore it from a backup, "
                "or delete it unless a newer laptime wrote the archive."
            ) from error

    @property
    def settings_file(self) -> Path:
        return self.root / "laptime.toml"

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def models(self) -> Path:
        """The team's own dbt models and tests."""
        return self.root / "models"

    @property
    def archive(self) -> Path:
        return self.root / "archive"

    @property
    def format_file(self) -> Path:
        return self.archive / "format.json"

    @property
    def rejected(self) -> Path:
        return self.root / "rejected"

    @property
    def sources(self) -> Path:
        """How far each source has been read."""
        return self.root / "sources"

    @property
    def build(self) -> Path:
        """The writer's private folder. All of it can be made again from the archive."""
        return self.root / "build"

    @property
    def work_database(self) -> Path:
        """The raw tables, and dbt's staging and intermediate models."""
        return self.build / "work.duckdb"

    @property
    def draft_database(self) -> Path:
        """The marts, from the start of a build until they are published."""
        return self.build / "draft.duckdb"

    @property
    def partitions(self) -> Path:
        """Each partition's database, and the tables that it hands on."""
        return self.build / "partitions"

    @property
    def dbt_target(self) -> Path:
        """What `laptime dbt` writes: compiled SQL, results and documentation."""
        return self.root / "target"

    @property
    def generations(self) -> Path:
        return self.root / "generations"

    @property
    def warehouse(self) -> Path:
        return self.root / DATABASE_NAME

    @property
    def exports(self) -> Path:
        return self.root / "exports"

    @property
    def report(self) -> Path:
        return self.root / "report"

    @property
    def report_page(self) -> Path:
        return self.report / "index.html"

    @property
    def report_data(self) -> Path:
        """What the explorer's page loads as it is needed."""
        return self.report / "data"

    @property
    def upload_stamp(self) -> Path:
        """Tells which exports and report the bucket has."""
        return self.root / ".uploaded"

    @property
    def sweeps(self) -> Path:
        return self.root / "sweeps"

    @property
    def sweep_stamp(self) -> Path:
        """Touched whenever a sweep has put results in the archive."""
        return self.sweeps / ".stored"

    @property
    def experiments(self) -> Path:
        """Checkouts, logs and unfinished samples. Finished experiments are in the archive."""
        return self.root / "experiments"

    @property
    def dagster(self) -> Path:
        return self.root / "dagster"
