"""The state of a home folder. Needs neither the lock nor a published warehouse."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from laptime.archive.loads import Archive
from laptime.archive.refusals import Refusal, Refusals
from laptime.core import progress
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.tabular import Record
from laptime.intake.sources.state import SourceState, all_states
from laptime.warehouse.published import connect, records

_DATA = """
    select
        project, format, count(*) as files, sum(row_count) as rows,
        min(measured_on) as oldest, max(measured_on) as newest
    from loads
    where status = 'loaded'
    group by all
    order by all
"""
_WARNED = """
    select load_id as id, arrived_at as when, file_name as file, message as warning
    from loads
    where status != 'refused' and message is not null
"""


@dataclass
class Status:
    pending_files: int
    refusals: list[Refusal]
    sources: list[SourceState]
    published_at: datetime | None = None
    data: list[Record] = field(default_factory=list)
    warned: list[Record] = field(default_factory=list)
    """The files that were kept with a warning, newest first."""
    is_upload_due: bool = False


def read_status(home: Home) -> Status:
    archived = Archive(home).ids()
    status = Status(len(archived), Refusals(home).all(), all_states(home))
    pending = archived
    if home.warehouse.exists():
        with connect(home.root) as database:
            status.data = records(database, _DATA)
            logged = database.execute("select load_id from loads").fetchall()
            status.warned = [row for row in records(database, _WARNED) if row["id"] in archived]
        pending = archived - {load_id for (load_id,) in logged}
        status.pending_files = len(pending)
        status.published_at = datetime.fromtimestamp(home.warehouse.stat().st_mtime, UTC)
    status.warned += [
        {"id": x.load_id, "when": x.arrived_at, "file": x.name, "warning": "; ".join(x.warnings)}
        for x in map(Archive(home).get, pending)
        if x and x.warnings
    ]
    status.warned.sort(key=lambda row: row["when"], reverse=True)
    status.is_upload_due = bool(status.published_at) and _is_upload_due(home)
    return status


def _is_upload_due(home: Home) -> bool:
    if not home.settings_file.exists():
        return False
    # A home with no settings need not wait for these.
    from laptime.core.settings import read_settings
    from laptime.exports.upkeep import is_upload_due

    try:
        return is_upload_due(home, read_settings(home))
    except LaptimeError as error:
        progress.log.warning("%s", error)
        return False
