"""A file on a git branch: its last version of each UTC day is that day's snapshot."""

from dataclasses import dataclass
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
    mirror = _Mirror(home, source)
    mirror.fetch()
    commits = mirror.last_commit_of_each_day()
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
        name, labels = str(source.path), source.labels
        intake.take_all(
            Arrival(name, mirror.file_at(commits[day]), labels, source.name, day, is_update=True)
            for day in progress.track(f"Pulling {source.name}, {month[0]:%B %Y}", month)
        )
        state.seen |= {str(day): commits[day] for day in month}
        state.save(home)


@dataclass(frozen=True)
class _Mirror:
    """A bare copy of the branch. File contents are fetched only when they are needed."""

    home: Home
    source: Source

    def fetch(self) -> None:
        branch = f"refs/heads/{self.source.branch}" if self.source.branch else "HEAD"
        self._git.fetch("--no-tags", "--filter=blob:none", "origin", f"+{branch}:{_TRACKED}")

    def is_shallow(self) -> bool:
        return self._git.is_shallow()

    def last_commit_of_each_day(self) -> dict[date, str]:
        options = ("--first-parent", "--no-renames", "--diff-filter=AM", "--no-patch")
        log = self._git.lines(
            "log", *options, "--format=%H %ct", _TRACKED, "--", str(self.source.path)
        )
        commits: dict[date, str] = {}
        for commit, seconds in map(str.split, log):
            commits.setdefault(datetime.fromtimestamp(int(seconds), UTC).date(), commit)
        return commits

    def file_at(self, commit: str) -> bytes:
        blob = f"{commit}:{self.source.path}"
        limits.check_size(int(self._git.run("cat-file", "-s", blob)))
        return self._git.run("cat-file", "blob", blob)

    @property
    def _git(self) -> Git:
        mirror = mirror_path(self.home, self.source.name)
        return Git(self.home.root, mirror, self.source.git, self.source.timeout_s)
