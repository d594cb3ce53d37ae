"""Rules for files that are valid, but could undo a lot: snapshots, and files from the future."""

from collections.abc import Iterator

from laptime.archive.loads import Load
from laptime.core import clock
from laptime.core.errors import BadInput

# Below this many rows, halving is ordinary.
_LARGE_LIST = 10


class Held(BadInput):
    """A file that is valid, but more likely a fault than the truth."""


def check_date(load: Load) -> None:
    commit_day = load.labels.committed_at and load.labels.committed_at.date()
    for subject, day in (("it", load.measured_on), ("its commit", commit_day)):
        if day and day > clock.today() + clock.FAR_AHEAD:
            raise Held(
                f"{subject} is dated {day}, and today is {clock.today()}. A wrong clock looks like "
                "this, so it is held. To date it yourself, ingest it with "
                f"{'--date' if subject == 'it' else '--committed-at'}."
            )


def review(load: Load, previous: Load, allow_empty: bool) -> Iterator[str]:
    """Warnings about what `load` does to the snapshot before it."""
    before, after = (next(iter(each.row_counts.values())) for each in (previous, load))
    if before and not after and not allow_empty:
        raise Held(
            f"the list is empty, but that of {previous.measured_on} has {before:,} tests. "
            "A failed export looks like this, so it is held."
        )
    if before >= _LARGE_LIST and after < before / 2:
        yield f"it falls from {before:,} rows on {previous.measured_on} to {after:,}"
    if previous.measured_on == load.measured_on:
        yield f"it replaces {previous.name} (load {previous.load_id}) for {load.measured_on}"
