"""What the published warehouse does not know yet, or no longer knows: a gate must say so."""

from collections.abc import Collection, Iterator
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from laptime.archive.loads import Archive, Load
from laptime.archive.refusals import Refusals
from laptime.core import clock
from laptime.core.home import Home
from laptime.core.labels import DEFAULT, Labels
from laptime.core.text import counted, some_of
from laptime.intake.sources.state import all_states
from laptime.warehouse.published import Database

if TYPE_CHECKING:
    from laptime.core.settings import Settings

STALE_AFTER = timedelta(days=7)
"""Main may rest over a weekend, and some benchmarks run weekly."""


def unpublished_warnings(
    database: Database, home: Home, project: str | None, branch: str | None = None
) -> list[str]:
    return [*file_warnings(database, home, project, branch), *_source_warnings(home, project)]


def file_warnings(
    database: Database, home: Home, project: str | None, branch: str | None = None
) -> list[str]:
    """What has reached the home folder but not the marts, of the main line or of `branch`."""

    def is_concerned(labels: Labels) -> bool:
        if project not in (None, labels.project):
            return False
        if labels.branch in (None, branch):
            return True
        return _settings(home).project(labels.project).is_main(labels.branch)

    loads = unpublished_loads(database, Archive(home))
    pending = [load.name for load in loads if is_concerned(load.labels)]
    refusals = [refusal for refusal in Refusals(home).all()[::-1] if is_concerned(refusal.labels)]
    groups = (
        ("ingested but not yet published", pending, "Run `laptime run`"),
        ("waiting in the inbox", in_inbox(home, project), "Run `laptime run`"),
        ("held", [r.name for r in refusals if r.is_held], "See `laptime status`"),
        ("refused", [r.name for r in refusals if not r.is_held], "See `laptime status`"),
    )
    return [
        f"Warning: {counted(len(names), 'file')} {'is' if len(names) == 1 else 'are'} {state}, "
        f"and so not judged: {some_of(names)}. {remedy}."
        for state, names, remedy in groups
        if names
    ]


def unpublished_loads(database: Database, archive: Archive) -> Iterator[Load]:
    published = {id for (id,) in database.execute("select load_id from loads").fetchall()}
    return filter(None, map(archive.get, sorted(archive.ids() - published)))


def old_baseline_warnings(project: str, last_seen: Collection[datetime]) -> list[str]:
    """`last_seen` has, for each series that was judged, when main last measured it."""
    if not (old := [moment for moment in last_seen if is_stale(moment)]):
        return []
    return [
        f"Warning: the baseline of {len(old):,} of {len(last_seen):,} is stale: the main line of "
        f"{project} has not measured {'it' if len(old) == 1 else 'them'} {since(max(old))}."
    ]


def is_stale(last_seen_at: datetime) -> bool:
    return clock.today() - last_seen_at.date() > STALE_AFTER


def since(moment: datetime) -> str:
    return f"since {moment:%Y-%m-%d}, {counted((clock.today() - moment.date()).days, 'day')} ago"


def in_inbox(home: Home, project: str | None) -> list[str]:
    """A file's folder there is its project. Labels can stay behind when their files are taken."""
    paths = sorted(path.relative_to(home.inbox) for path in home.inbox.rglob("*") if path.is_file())
    return [
        path.as_posix()
        for path in paths
        if project in (None, path.parts[0] if path.parts[1:] else DEFAULT)
        and path.name != "laptime.json"
        and not any(part.startswith(".") for part in path.parts)
    ]


def _source_warnings(home: Home, project: str | None) -> Iterator[str]:
    unsound = [state for state in all_states(home) if state.condition != "ok"]
    projects = {s.name: s.project for s in _settings(home).sources} if unsound and project else {}
    for state in unsound:
        if projects.get(state.name, project) != project:
            continue
        pulled = since(state.pulled_at) if state.pulled_at else "at all"
        cause = f"is failing: {state.error}" if state.error else f"has not been pulled {pulled}."
        yield f"Warning: results may be lacking, since the source {state.name} {cause}"


def _settings(home: Home) -> "Settings":
    # Most gates need no settings, and need not wait for pydantic.
    from laptime.core.settings import read_settings

    return read_settings(home)
