"""One run that a tool has written in two formats must count once."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from laptime.core.labels import Labels

File = TypeVar("File")

# One format is dated by the run's start, and another by its end.
_APART_S = 3600
FEW_NAMES = 5
"""Fewer than this can end alike by chance."""


@dataclass(frozen=True)
class Likeness:
    """What does not depend on the format, although each spells its tests' names in its own way."""

    digest: str
    """Of how the names end, and of which ones failed."""
    groups: list[str]
    """If it has few names, the last parts of their files'."""
    started_s: float | None
    format: str
    rank: list[int]
    """The lower says more, and counts."""

    def is_twin_of(self, other: "Likeness") -> bool:
        are_close = self.seconds_from(other) <= _APART_S
        return are_close and (not self.groups or not set(self.groups).isdisjoint(other.groups))

    def seconds_from(self, other: "Likeness") -> float:
        return abs(self.started_s - other.started_s) if self.started_s and other.started_s else 0


@dataclass
class _Run(Generic[File]):
    file: File
    likeness: Likeness
    formats: set[str] = field(default_factory=set)


class Twins(Generic[File]):
    """The files that came together. Two of one format are never twins: they may be legs."""

    def __init__(self) -> None:
        self._runs: dict[object, list[_Run[File]]] = defaultdict(list)
        self._formats: set[str] = set()

    def add(self, file: File, likeness: Likeness, given: Labels) -> tuple[File, File] | None:
        """If it has a twin: the one of them that counts, and the other."""
        runs, format = self._runs[given, likeness.digest], likeness.format
        self._formats.add(format)
        others = [x for x in runs if format not in x.formats] if len(self._formats) > 1 else []
        alike = (run for run in others if likeness.is_twin_of(run.likeness))
        run = min(alike, key=lambda run: likeness.seconds_from(run.likeness), default=None)
        if not run:
            runs.append(_Run(file, likeness, {format}))
            return None
        run.formats.add(format)
        if run.likeness.rank <= likeness.rank:
            return run.file, file
        earlier, run.file, run.likeness = run.file, file, likeness
        return file, earlier
