"""A file to read, and what came of it. These pass between processes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

from laptime.core import clock
from laptime.core.labels import Labels
from laptime.formats.twins import Likeness


@dataclass(frozen=True)
class Task:
    load_id: str
    name: str
    content: bytes = field(repr=False)
    labels: Labels
    day: date
    """The day of a file that states none, or the day that an archived file already has."""
    format: str | None = None
    """Default: as labelled, else detected."""
    is_archived: bool = False
    arrived_at: datetime = field(default_factory=clock.now)
    needs_reading: bool = True
    """False for a file that is known already. It only keeps its place among the others."""
    size: int = 0
    """That of `content` before it was compressed, if that is known."""


@dataclass(frozen=True)
class Parsed:
    format: str
    measured_on: date
    snapshot_scope: str | None
    warnings: tuple[str, ...]
    row_counts: dict[str, int]
    parquet: dict[str, bytes] = field(repr=False)
    """A Parquet file for each table."""
    labels: Labels
    """Those that it was given, and those that it carries."""
    own_labels: Mapping[str, object]
    arrived_at: datetime
    likeness: Likeness | None


@dataclass(frozen=True)
class Unreadable:
    reason: str
    format: str | None = None
    table: str | None = None
    is_unknown_format: bool = False
    is_empty_json: bool = False
    has_remedy: bool = False
    """Whether the reason names its format, and what to use in its place."""


Outcome = Parsed | Unreadable
