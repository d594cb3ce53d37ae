"""A refusal is no longer reported once its file has been accepted."""

import hashlib
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from laptime.archive.refusals import Refusal, Refusals
from laptime.core import clock
from laptime.core.labels import Labels
from laptime.intake.arrivals import Arrival

# These only say how to read a file.
_READING = dict.fromkeys(("format", "unit", "decimal", "date_order", "encoding", "map"))


class EarlierRefusals:
    """Those of earlier commands. Within one, two folders may each have a `report.xml`."""

    def __init__(self, refusals: Refusals) -> None:
        self._refusals, self._started_at = refusals, clock.now()
        self._copies: list[Refusal] = []
        self._mended: list[Refusal] = []

    def note_taken(self, arrival: Arrival) -> None:
        """It may have come with an option, or have been mended under the same name and labels."""
        if self._by_key:
            self._copies += self._by_key.pop((arrival.labels.project, arrival.sha256), ())
            self._mended += self._by_key.pop(_place(arrival), ())

    def save(self) -> None:
        """Call this once the archive has the files. Bytes that it lacks stay in `rejected/`."""
        while self._copies:
            self._refusals.remove(self._copies.pop().refusal_id)
        while self._mended:
            self._refusals.retire(self._mended.pop().refusal_id)

    @cached_property
    def _by_key(self) -> dict[object, list[Refusal]]:
        found = defaultdict[object, list[Refusal]](list)
        for refusal in self._refusals.all():
            if refusal.refused_at < self._started_at and not refusal.is_held:
                found[_place(refusal)].append(refusal)
                with suppress(OSError), self._refusals.content_path(refusal).open("rb") as file:
                    digest = hashlib.file_digest(file, "sha256").hexdigest()
                    found[refusal.labels.project, digest].append(refusal)
        return found


def _place(file: Arrival | Refusal) -> tuple[str, str, Labels]:
    return file.origin, file.name, replace(file.labels, **_READING)  # type: ignore[arg-type]
