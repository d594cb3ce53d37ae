"""A file on a git branch: its last version of each UTC day is that day's snapshot."""

from datetime import UTC, date, datetime
from itertools import groupby
from pathlib import Path

from laptime.core import progress
from laptime.core.errors import LaptimeError
from laptime.core.git import Git
from laptime.core.home import Home
from laptime.core.settings.sources import Source
from laptime.formats.parsing import limits
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival
from laptime.intake.sources.state import SourceState

_TRACKED = "refs/heads/tracked"


def mirror_path(home: Home, name: str) -> Path:
    return home.sources / f"{name}.git"


def pull(home: Home, source: Source, state: SourceState, intake: Intake) -> None:
    mirror = Git(home.root, mirror_path(home, source.name), source.git, source.timeout_s)
    branch = f"refs/heads/{source.branch}" if source.branch else "HEAD"
    # A file's content is fetched only when it is needed.
    mirror.fetch("--no-tags", "--filter=blob:none", "origin", f"+{branch}:{_TRACKED}")
    path, labels = str(source.path), source.labels
    commits = _last_commit_of_each_day(mirror, path)
    if not commits:
        raise LaptimeError(f"There is no file {source.path} on that branch.")
    if source.backfill or source.since:
        first_day = source.since or date.min
    else:
        first_day = date.fromisoformat(min(state.seen)) if state.seen else max(commits)
    # The file may have changed on days that a shallow clone no longer shows.
    wanted_from = date.fromisoformat(max(state.seen)) if state.seen else first_day
    if wanted_from < min(commits) and mirror.is_shallow():
        progress.log.warning(
            "Warning: the source %s is a shallow clone, so days before %s may be missing. "
            "`git fetch --unshallow` there brings them in.",
            source.name,
            min(commits),
        )
    days = [
        day
        for day in sorted(commits)
        if day >= first_day and state.seen.get(str(day)) != commits[day]
    ]
    # Saved a month at a time, so that an interrupted backfill resumes near where it stopped.
    for month in (list(group) for _, group in groupby(days, lambda day: (day.year, day.month))):
        intake.take_all(
            Arrival(
                path, _file_at(mirror, commits[day], path), labels, source.name, day, is_update=True
            )
            for day in progress.track(f"Pulling {source.name}, {month[0]:%B %Y}", month)
        )
        state.seen |= {str(day): commits[day] for day in month}
        state.save(home)


def _last_commit_of_each_day(mirror: Git, path: str) -> dict[date, str]:
    options = ("--first-parent", "--no-renames", "--diff-filter=AM", "--no-patch")
    log = mirror.lines("log", *options, "--format=%H %ct", _TRACKED, "--", path)
    commits: dict[date, str] = {}
    for commit, seconds in map(str.split, log):
        commits.setdefault(datetime.fromtimestamp(int(seconds), UTC).date(), commit)
    return commits


def _file_at(mirror: Git, commit: str, path: str) -> bytes:
    limits.check_size(int(mirror.run("cat-file", "-s", f"{commit}:{path}")))
    return mirror.run("cat-file", "blob", f"{commit}:{path}")
