"""Which commit of which branch the code under test is, as git and the CI system tell it."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from laptime.core import progress
from laptime.core.ci import DETACHED, find_labels
from laptime.core.clock import as_utc
from laptime.core.errors import LaptimeError
from laptime.core.git import Git
from laptime.core.labels import DIRTY, Labels
from laptime.core.settings.projects import Project
from laptime.sweep import source_files


@dataclass(frozen=True)
class SweptCheckout:
    root: Path
    commit: str
    branch: str
    changes: tuple[str, ...]
    """The files that are not as the commit has them."""


def find(place: Path, project: Project) -> SweptCheckout | None:
    """The checkout that holds a file or folder. One that git ignores is no part of any commit."""
    place = place.resolve()
    root = next((folder for folder in (place, *place.parents) if (folder / ".git").exists()), None)
    if not root:
        return None
    git = Git(root)
    try:
        listed = ("ls-files", "--cached", "--others", "--exclude-standard")
        if not git.run(*listed, "--", str(place)):
            return None
        [commit] = git.lines("rev-parse", "--verify", "HEAD")
        labels = find_labels(os.environ, root, project.main_names)
        # The CI job may be about another repository.
        if labels.get("commit") != commit and project.is_main(labels.get("branch")):
            labels = find_labels({}, root, project.main_names)
        return SweptCheckout(root, commit, labels.get("branch", DETACHED), _changes(git))
    except LaptimeError as error:
        progress.log.warning(
            "Warning: the commit of %s is unknown, so give --commit and --branch. %s", root, error
        )
        return None


def labelled(given: Labels, checkouts: Sequence[SweptCheckout], is_dirty: bool) -> Labels:
    """The labels that were given, and the first checkout's for the rest.

    Changed code is no sample of its commit or its branch, so it gets names of its own. A user who
    names the commit vouches for the changes.
    """
    if not checkouts:
        return given
    checkout = checkouts[0]
    suffix = DIRTY if is_dirty and not given.commit else ""
    labels = given.filled_from(
        {"commit": checkout.commit + suffix, "branch": checkout.branch + suffix}
    )
    committed_at = given.committed_at or _commit_time(checkout, given.commit or checkout.commit)
    return replace(labels, committed_at=committed_at)


def _changes(git: Git) -> tuple[str, ...]:
    """Of untracked files only source code counts, since benchmarks leave logs and caches."""
    status = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    entries = os.fsdecode(git.run("--no-optional-locks", *status)).split("\0")
    return tuple(
        entry[3:]
        for entry in entries
        if entry and (entry[:2] != "??" or source_files.is_written_code(git.folder, entry[3:]))
    )


def _commit_time(checkout: SweptCheckout, name: str) -> datetime | None:
    with suppress(LaptimeError, ValueError):
        show = ("show", "--no-patch", "--no-show-signature", "--format=%ct", "--end-of-options")
        [seconds] = Git(checkout.root).lines(*show, f"{name}^{{commit}}", "--")
        return as_utc(datetime.fromtimestamp(int(seconds), UTC))
    return None
