"""The one door into the archive: a file is validated and kept, or refused whole."""

import hashlib
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from laptime import clock, readers
from laptime.errors import BadInput
from laptime.home import Home
from laptime.labels import Labels
from laptime.parsing.dates import date_in_name
from laptime.parsing.document import GZIP_MAGIC, Document
from laptime.readers.format import Format
from laptime.store.archive import Archive, Load, short_hash
from laptime.store.refusals import Refusal, Refusals


@dataclass(frozen=True)
class Arrival:
    name: str
    """The file's name, with its path below the folder that the user named."""
    content: bytes = field(repr=False)
    labels: Labels
    origin: str

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def stated_date(self) -> date | None:
        return self.labels.date or date_in_name(self.name)

    @property
    def identity(self) -> str:
        """The same bytes with the same labels are the same load."""
        labels = {**self.labels.to_json(), "date": self.stated_date, "format": None}
        return short_hash(self.sha256, labels)


@dataclass
class Receipt:
    """What became of a batch of files."""

    accepted: list[Load] = field(default_factory=list)
    known: list[Load] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)


class Intake:
    def __init__(self, home: Home) -> None:
        self.archive = Archive(home)
        self.refusals = Refusals(home)
        self.receipt = Receipt()

    def take(self, arrival: Arrival) -> None:
        load_id = self._load_id(arrival)
        if known := self.archive.get(load_id):
            if not self.archive.is_intact(known):
                self.archive.add(known, arrival.content)
            self.receipt.known.append(known)
            return
        format = None
        try:
            document = Document(arrival.name, arrival.content, arrival.labels)
            format = readers.detect(document)
            reading = readers.read(document, format, arrival.stated_date or clock.today())
        except BadInput as error:
            self.refuse(arrival, str(error), format)
            return
        load = Load(
            load_id=load_id,
            name=arrival.name,
            origin=arrival.origin,
            format=reading.format,
            labels=arrival.labels,
            measured_on=reading.measured_on,
            arrived_at=clock.now(),
            sha256=arrival.sha256,
            came_gzipped=arrival.content.startswith(GZIP_MAGIC),
            snapshot_scope=reading.snapshot_scope,
            row_counts={table.name: frame.height for table, frame in reading.frames.items()},
            warnings=list(reading.warnings),
        )
        load.warnings.extend(
            f"it replaces {rival.name} (load {rival.load_id}), the snapshot of {load.measured_on}"
            for rival in self._rivals(load)[-1:]
            if rival.measured_on == load.measured_on
        )
        self._history.append(load)
        self.archive.add(load, arrival.content)
        self.receipt.accepted.append(load)

    def refuse(self, arrival: Arrival, reason: str, format: Format | None = None) -> None:
        refusal = Refusal(
            refusal_id=short_hash(arrival.identity, arrival.name),
            name=arrival.name,
            origin=arrival.origin,
            format=format.name if format else None,
            table=format.table.name if format else None,
            labels=arrival.labels,
            refused_at=clock.now(),
            reason=reason.encode(errors="backslashreplace").decode(),
        )
        self.refusals.add(refusal, arrival.content or None)
        self.receipt.refused.append(refusal)

    def _load_id(self, arrival: Arrival) -> str:
        """An undated snapshot that returns after another is news, though its bytes are not."""
        first = self.archive.get(arrival.identity)
        if first is None or arrival.stated_date or first.measured_on != first.arrived_at.date():
            return arrival.identity
        rivals = self._rivals(first, clock.today())
        if rivals and rivals[-1].sha256 == arrival.sha256:
            return rivals[-1].load_id
        if not rivals or first.measured_on == clock.today():
            return arrival.identity
        return short_hash(arrival.identity, clock.today())

    def _rivals(self, load: Load, until: date | None = None) -> list[Load]:
        """The snapshots of the same thing up to a date, with the one in force last."""
        scope = load.snapshot_scope
        rivals = [
            other
            for other in (self._history if scope else [])
            if other.snapshot_scope == scope and other.measured_on <= (until or load.measured_on)
        ]
        return sorted(rivals, key=lambda other: (other.measured_on, other.arrived_at))

    @cached_property
    def _history(self) -> list[Load]:
        return self.archive.loads()
