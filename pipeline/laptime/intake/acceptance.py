"""The one way into the archive: a file is validated and kept, or refused whole."""

import re
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, replace
from datetime import date
from functools import cached_property
from typing import cast

from laptime.archive.loads import Archive, Load, gzipped
from laptime.archive.refusals import Refusal, Refusals
from laptime.core import clock, progress
from laptime.core.errors import BadInput, LaptimeError
from laptime.core.hashing import short_hash
from laptime.core.home import Home
from laptime.core.settings import Settings, read_settings, use_secret_patterns
from laptime.core.text import shown, valid_text
from laptime.formats import pool
from laptime.formats.parsing import containers
from laptime.formats.sweeps.flaggems_folders import sweep_folders
from laptime.formats.tasks import Outcome, Parsed, Task, Unreadable
from laptime.formats.twins import Likeness, Twins
from laptime.intake import guards, label_files
from laptime.intake.arrivals import Arrival, Bundle, Receipt
from laptime.intake.earlier_refusals import EarlierRefusals
from laptime.intake.replacing import Replacements

# A file this large is compressed for the archive on another core, while it is being read.
_LARGE_BYTES = 4 << 20
# One this large is compressed first, so that its bytes and its rows are not in memory together.
_HUGE_BYTES = 120 << 20
_BACKGROUND = ThreadPoolExecutor(1)

_Read = tuple[Arrival, Outcome | None]


class Intake:
    def __init__(self, home: Home) -> None:
        self._home = home
        self.archive = Archive(home)
        self.refusals = Refusals(home)
        self.receipt = Receipt()
        use_secret_patterns(home)
        self._unsaved: dict[str, tuple[Load, bytes]] = {}
        self._gzipping: dict[str, Future[bytes]] = {}
        self._unwanted: set[str] = set()
        self._twins = Twins[Load]()
        self._replacements = Replacements(self.archive, lambda: self._history)
        self._earlier_refusals = EarlierRefusals(self.refusals)
        self._unsaved_rows: dict[str, dict[str, bytes]] = {}

    def take(self, arrival: Arrival) -> None:
        """One file, or each of those in a zip or tar file."""
        self.take_all([arrival])

    def take_all(self, arrivals: Iterable[Arrival]) -> None:
        """Files are read ahead on all cores, and then judged and archived in their order."""
        packed: list[Arrival] = []
        failures: list[LaptimeError] = []

        def files() -> Iterator[Arrival]:
            # If the source fails part of the way, what it has given is kept all the same.
            try:
                for arrival in arrivals:
                    yield from self._labelled(self._unpacked(arrival, packed))
            except LaptimeError as error:
                failures.append(error)

        for batch in pool.read_in_batches(self._home, self._with_tasks(files())):
            for arrival, outcome in _with_last_labels(batch):
                self._take_file(arrival, outcome)
                self._gzipping.pop(arrival.identity, None)
            self._save()
            packed[:] = [
                file for file in packed if not (file.bundle and file.bundle.has_known_format)
            ]
        for file in packed:
            is_workbook = any(name.startswith("xl/") for name in containers.unpack(file.content))
            hint = " Save the sheet as CSV." if is_workbook else ""
            self.refuse(file, Unreadable(f"it holds no file of a format that laptime knows.{hint}"))
        if failures:
            raise failures[0]

    def accept_held(self, refusal_id: str) -> None:
        held = [r for r in self.refusals.all() if r.refusal_id == refusal_id and r.is_held]
        if not held:
            raise LaptimeError(f"No file is held as {shown(refusal_id)}. See `laptime status`.")
        [refusal] = held
        content = self.refusals.content_path(refusal).read_bytes()
        arrival = Arrival(refusal.name, content, refusal.labels, refusal.origin, is_update=True)
        self._take_file(arrival, None, is_confirmed=True)
        self._save()
        self.refusals.remove(refusal_id)

    def refuse(self, arrival: Arrival, fault: Unreadable, is_held: bool = False) -> None:
        refusal_id = short_hash(arrival.identity, arrival.name)
        remedy = f" If it is right, run `laptime accept {refusal_id}`." if is_held else ""
        refusal = Refusal(
            refusal_id=refusal_id,
            name=arrival.name,
            origin=arrival.origin,
            format=fault.format,
            table=fault.table,
            labels=arrival.labels,
            refused_at=clock.now(),
            reason=valid_text(fault.reason + remedy),
            is_held=is_held,
        )
        self.refusals.add(refusal, arrival.original())
        self.receipt.refused.append(refusal)
        self.receipt.is_last_refused = True
        if arrival.bundle:
            arrival.bundle.has_known_format = True

    def _unpacked(self, arrival: Arrival, packed: list[Arrival]) -> Iterator[Arrival]:
        """The file, or its members. `packed` gains it if it must hold something that is known."""
        try:
            is_packed = containers.is_container(arrival.content)
            members = containers.unpack(arrival.content) if is_packed else {}
        except BadInput as error:
            self.refuse(arrival, Unreadable(str(error)))
            return
        if not is_packed or sweep_folders(members):
            yield arrival
            return
        if not arrival.bundle:
            arrival = replace(arrival, bundle=Bundle())
            packed.append(arrival)
        for name in progress.track(f"Reading {arrival.name}", sorted(members)):
            if not label_files.is_label_file(name):
                inner = label_files.nearest_member(name, members, arrival.name)
                yield replace(
                    arrival,
                    name=f"{arrival.name}/{name}",
                    content=members[name],
                    label_file=inner or arrival.label_file,
                    left_label_file=None if inner else arrival.left_label_file,
                )

    def _labelled(self, files: Iterable[Arrival]) -> Iterator[Arrival]:
        for file in files:
            try:
                labels = label_files.labelled(file.labels, file.label_file)
            except BadInput as error:
                self.refuse(file, Unreadable(str(error)))
            else:
                yield replace(file, labels=labels) if file.label_file else file

    def _with_tasks(self, files: Iterable[Arrival]) -> Iterator[tuple[Arrival, Task]]:
        for file in files:
            is_known = self.archive.record_path(file.identity).exists()
            size = len(file.content)
            if not is_known and size >= _HUGE_BYTES:
                file = file.compressed()
            elif not is_known and size >= _LARGE_BYTES:
                self._gzipping[file.identity] = _BACKGROUND.submit(gzipped, file.content)
            yield file, replace(_task(file, file.identity), needs_reading=not is_known, size=size)

    def _take_file(
        self, arrival: Arrival, outcome: Outcome | None, is_confirmed: bool = False
    ) -> None:
        """`outcome` is that of reading the file ahead, under the id that it most likely gets."""
        load_id = self._load_id(arrival)
        if arrival.is_relabelled:
            self._unwanted |= self._earlier_ids(arrival) - {load_id}
        if known := self._known_load(load_id):
            if load_id not in self._unsaved and not self.archive.is_intact(known):
                self._unsaved[load_id] = (known, gzipped(arrival.content))
            self.receipt.known.append(known)
            self._note_taken(known, arrival)
        else:
            if outcome is None or load_id != arrival.identity:
                [outcome] = pool.read_here([_task(arrival, load_id)])
            is_empty = isinstance(outcome, Unreadable) and outcome.is_empty_json
            if is_empty and (format := self._format_of_namesake(arrival)):
                [outcome] = pool.read_here([replace(_task(arrival, load_id), format=format)])
            if isinstance(outcome, Parsed):
                self._accept(_load(load_id, arrival, outcome), arrival, outcome, is_confirmed)
            elif arrival.bundle and outcome.is_unknown_format:
                if outcome.has_remedy:
                    self.receipt.remarks.append(f"Passed over {arrival.name}: {outcome.reason}")
                else:
                    self.receipt.passed_over.append(arrival.name)
                return
            else:
                self.refuse(arrival, outcome)
        if arrival.bundle:
            arrival.bundle.has_known_format = True

    def _accept(self, load: Load, arrival: Arrival, parsed: Parsed, is_confirmed: bool) -> None:
        """`is_confirmed` says that a person has let the file past the guards."""
        try:
            if not is_confirmed:
                guards.check_date(load)
            if load.snapshot_scope and (previous := self._in_force(load, load.measured_on)):
                load.warnings.extend(guards.review(load, previous, is_confirmed))
        except guards.Held as error:
            day = load.measured_on if load.snapshot_scope else arrival.labels.date
            labels = replace(arrival.labels, date=day, format=load.format)
            fault = Unreadable(str(error), load.format, next(iter(load.row_counts)))
            self.refuse(replace(arrival, labels=labels), fault, is_held=True)
            return
        if load.snapshot_scope:
            self._history.append(load)
        started = self._gzipping.get(arrival.identity)
        stored = started.result() if started else gzipped(arrival.content)
        self._unsaved[load.load_id] = (load, stored)
        self._unsaved_rows[load.load_id] = parsed.parquet
        self.receipt.accepted.append(load)
        self._note_taken(load, arrival)
        if load.load_id in self._unsaved:
            self.receipt.remarks += self._replacements.add(load, parsed.parquet)

    def _note_taken(self, load: Load, arrival: Arrival) -> None:
        self.receipt.is_last_refused = False
        self._earlier_refusals.note_taken(arrival)
        likeness = load.likeness and Likeness(**load.likeness)
        if not (pair := likeness and self._twins.add(load, likeness, arrival.labels)):
            return
        # What an earlier command has stored stays.
        spare, kept = (pair[1], pair[0]) if pair[1] in self.receipt.accepted else pair
        if spare in self.receipt.accepted:
            self.receipt.accepted.remove(spare)
            self._unsaved.pop(spare.load_id, None)
            self._unsaved_rows.pop(spare.load_id, None)
            self._unwanted.add(spare.load_id)
            self.receipt.remarks.append(
                f"Passed over {spare.name}: it is the same run as {kept.name}."
            )

    def _save(self) -> None:
        self.archive.add(list(self._unsaved.values()))
        while self._unsaved_rows:
            self.archive.rows.add(*self._unsaved_rows.popitem())
        # A run refuses a damaged copy under its load's id, and this has replaced it.
        for load_id in self._unsaved:
            self.refusals.remove(load_id)
        self._unsaved.clear()
        while self._unwanted:
            self.archive.remove(self._unwanted.pop())
        self._earlier_refusals.save()

    def _earlier_ids(self, arrival: Arrival) -> set[str]:
        file = (arrival.origin, arrival.name, arrival.sha256)
        return {x.load_id for x in self._history if (x.origin, x.name, x.sha256) == file}

    def _known_load(self, load_id: str) -> Load | None:
        return self._unsaved[load_id][0] if load_id in self._unsaved else self.archive.get(load_id)

    def _format_of_namesake(self, arrival: Arrival) -> str | None:
        """An empty file shows no format, but its namesakes of other days do."""
        for load in reversed(self._history):
            is_namesake = _stem(load.name) == _stem(arrival.name)
            if is_namesake and load.labels.project == arrival.labels.project:
                return load.format
        return None

    def _load_id(self, arrival: Arrival) -> str:
        """The file's identity, or a new id for a known snapshot that returns after another one."""
        first = self._known_load(arrival.identity)
        if first is None or not first.snapshot_scope:
            return arrival.identity
        day = arrival.stated_date or clock.today()
        current = self._in_force(first, day) or first
        if current.sha256 == arrival.sha256:
            return current.load_id
        if arrival.is_update or day != first.measured_on:
            return short_hash(arrival.identity, current.load_id if arrival.is_update else day)
        return arrival.identity

    def _in_force(self, load: Load, day: date) -> Load | None:
        """The snapshot like this one that counts on a day. Each branch but main has its own."""

        def line(other: Load) -> str | None:
            project, branch = other.labels.project, other.labels.branch
            return None if not branch or self._settings.project(project).is_main(branch) else branch

        alike = (x for x in self._history if x.snapshot_scope == load.snapshot_scope)
        earlier = (x for x in alike if x.measured_on <= day and line(x) == line(load))
        return max(earlier, key=lambda x: (x.measured_on, x.arrived_at), default=None)

    @cached_property
    def _settings(self) -> Settings:
        return read_settings(self._home)

    @cached_property
    def _history(self) -> list[Load]:
        return self.archive.loads()


def _with_last_labels(batch: list[_Read]) -> list[_Read]:
    """Some labels apply only to a file that proves to have none. It is then read again."""
    again = {
        index: replace(arrival, labels=labels)
        for index, (arrival, outcome) in enumerate(batch)
        if isinstance(outcome, Parsed)
        and (labels := arrival.labels_for(outcome.own_labels)) != arrival.labels
    }
    if not again:
        return batch
    tasks = [
        replace(_task(file, file.identity), arrived_at=cast(Parsed, batch[index][1]).arrived_at)
        for index, file in again.items()
    ]
    outcomes = dict(zip(again, pool.read_here(tasks), strict=True))
    return [(again[i], outcomes[i]) if i in again else read for i, read in enumerate(batch)]


def _stem(name: str) -> str:
    return re.sub(r"\d+|\.gz$", "", name.rpartition("/")[2])


def _task(arrival: Arrival, load_id: str) -> Task:
    day = arrival.stated_date or clock.today()
    return Task(load_id, arrival.name, arrival.content, arrival.labels, day)


def _load(load_id: str, arrival: Arrival, parsed: Parsed) -> Load:
    return Load(
        load_id=load_id,
        name=arrival.name,
        origin=arrival.origin,
        format=parsed.format,
        labels=parsed.labels,
        measured_on=parsed.measured_on,
        arrived_at=parsed.arrived_at,
        sha256=arrival.sha256,
        came_gzipped=arrival.came_gzipped,
        snapshot_scope=parsed.snapshot_scope,
        row_counts=parsed.row_counts,
        warnings=list(parsed.warnings),
        likeness=asdict(parsed.likeness) if parsed.likeness else None,
    )
