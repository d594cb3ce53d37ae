"""The part of main's history that a branch is compared with."""

from dataclasses import dataclass

from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.repository import Repository
from laptime.core.settings import read_settings
from laptime.core.text import shown
from laptime.warehouse.writer import writer_lock

_PRESENT = "Compared with main's present level"


@dataclass(frozen=True)
class Base:
    commits: frozenset[str] = frozenset()
    """The merge base and its ancestors. Without any, main's present level serves."""
    note: str | None = None


def find_base(home: Home, name: str, commit: str | None, branch: str | None) -> Base:
    project = read_settings(home).project(name)
    if not project.repository or not (commit or not project.is_main(branch)):
        return Base()
    repository = Repository(home, name, project)
    try:
        if repository.is_remote:
            with writer_lock(home):
                repository.fetch()
        # A commit that the repository lacks may be CI's own merge into the newest main. The
        # branch's merge base would then blame it for all that main has done since.
        head = repository.resolve(commit) if commit else repository.tip(branch or "")
        if not head or not (base := repository.merge_base(head)):
            missing = "shares no history with" if head else "does not have"
            return Base(
                note=f"{_PRESENT}: the repository {missing} {shown(commit or branch or '')}."
            )
        commits = repository.ancestors(base)
    except (LaptimeError, OSError) as error:
        return Base(note=f"{_PRESENT}, since the repository cannot be read: {error}")
    if head == base and project.is_main(branch):
        return Base(commits - {base}, f"Compared with main before {base[:10]}.")
    return Base(commits, f"Compared with main at the merge base, {base[:10]}.")
