"""The part of main's history that a branch is compared with."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol

from laptime.core.errors import LaptimeError
from laptime.core.labels import is_unplaced
from laptime.core.settings.projects import Project
from laptime.core.text import shown

HASH_START = 7
"""A label names a commit if it has this much of its hash."""

_PRESENT = "Compared with main's present level"


class History(Protocol):
    """The project's repository, or a runner's checkout. A method may raise `LaptimeError`."""

    @property
    def noun(self) -> str:
        """What messages call it."""

    def resolve(self, name: str) -> str | None: ...

    def tip(self, branch: str) -> str | None: ...

    def fork_point(self, hash: str) -> tuple[str | None, frozenset[str]]:
        """Where the commit left main, and the commits whose results count for it.

        There are no commits if that cannot be told. The first is None if main has no such results.
        """

    def paths(self, hash: str) -> list[str]: ...


@dataclass(frozen=True)
class Base:
    commits: frozenset[str] = frozenset()
    """The merge base and its ancestors. Without any, main as it is now serves."""
    note: str | None = None
    before: str | None = None
    """A commit of main that is itself being judged. Its own runs must not excuse it."""
    head: str | None = None
    """The hash of the commit that is judged, if the repository has it."""
    is_of_main: bool = False
    """Whether the run names no other branch than main."""


def find_base(
    repository: History | None, project: Project, commit: str | None, branch: str | None
) -> Base:
    may_be_mains = project.is_main(branch) or is_unplaced(branch)
    now = Base(before=commit if may_be_mains else None, is_of_main=project.is_main(branch))
    if not repository or not (commit or not project.is_main(branch)):
        return now
    try:
        # A commit that the repository lacks may be CI's own merge into the newest main. The
        # branch's merge base would then blame it for all that main has done since.
        head = repository.resolve(commit) if commit else repository.tip(branch or "")
        base, commits = repository.fork_point(head) if head else (None, frozenset())
    except (LaptimeError, OSError) as error:
        return replace(now, note=f"{_PRESENT}, since {repository.noun} cannot be read: {error}")
    if not commits:
        missing = "has no history that main shares with" if head else "does not have"
        note = f"{_PRESENT}: {repository.noun} {missing} {shown(commit or branch or '')}."
        return replace(now, note=note)
    if not base:
        note = "No results of main are known from before the merge base, so they excuse nothing."
        return Base(commits, note, head=head)
    if head == base and may_be_mains:
        note = f"Compared with main before {base[:10]}."
        return replace(now, commits=commits - {base}, note=note, head=head)
    return Base(commits, f"Compared with main at the merge base, {base[:10]}.", head=head)


def paths_at_head(repository: History | None, base: Base) -> list[str]:
    """The files of the commit that is judged, or none if they cannot be had."""
    with suppress(LaptimeError, OSError):
        return repository.paths(base.head) if repository and base.head else []
    return []
