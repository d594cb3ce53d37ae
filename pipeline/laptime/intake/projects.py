"""What each pull does for the projects in `laptime.toml`: fetch commits, and prune branches."""

from collections import defaultdict
from contextlib import suppress
from datetime import date, timedelta

from laptime.archive.loads import Archive, Load
from laptime.core import clock, progress
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.labels import is_unplaced
from laptime.core.repository import Repository
from laptime.core.settings import Settings
from laptime.core.settings.projects import Project
from laptime.core.text import counted


def keep_up(home: Home, settings: Settings) -> None:
    """Fetches and prunes. Call this under the writer's lock."""
    archive = Archive(home)
    is_pruning = any(p.keep_branch_days is not None for p in settings.projects.values())
    loads = archive.loads() if is_pruning else []
    for name, project in settings.projects.items():
        if project.repository:
            try:
                _fetch(Repository(home, name, project), name)
            except LaptimeError as error:
                progress.log.warning("Warning: the repository of %s is not fresh: %s", name, error)
        own = [load for load in loads if load.labels.project == name]
        if expired := _expired(home, name, project, own):
            for load in expired:
                archive.remove(load.load_id)
            files = counted(len(expired), "file")
            progress.log.warning("Pruned %s of branches other than main from %s", files, name)


def _fetch(repository: Repository, name: str) -> None:
    repository.fetch()
    # A checkout that cannot be read is reported where its commits are asked for.
    with suppress(LaptimeError):
        if repository.is_shallow():
            progress.log.warning(
                "Warning: the repository of %s is a shallow clone, so commits that it lacks are "
                "ordered by time. `git fetch --unshallow` there brings them in.",
                name,
            )


def _expired(home: Home, name: str, project: Project, loads: list[Load]) -> list[Load]:
    if project.keep_branch_days is None or not loads:
        return []
    newest_day = min(max(load.measured_on for load in loads), clock.today())
    first_kept = newest_day - timedelta(days=min(project.keep_branch_days, 100_000))
    merged = _merged(home, name, project, loads)
    by_format = defaultdict(list)
    for load in loads:
        by_format[load.format].append(load)
    return [
        load
        for alike in by_format.values()
        for load in _outlived_by_main(alike, project, merged)
        if load.measured_on < first_kept
        # A file that names several branches itself keeps them, and main may be among them.
        # Its record says so only in the warning of `Labelling.unused`.
        and not any("values of branch" in warning for warning in load.warnings)
    ]


def _outlived_by_main(loads: list[Load], project: Project, merged: dict[str, bool]) -> list[Load]:
    """Where main has no later file, a branch such as `trunk` may be the real main line."""
    main = [x for x in loads if project.is_main(x.labels.branch) or merged.get(x.load_id)]
    main_days, kept_ids = {x.measured_on for x in main}, {x.load_id for x in main} | merged.keys()
    last_day = max(main_days, default=date.min)
    days = defaultdict(set)
    for load in loads:
        days[load.labels.branch].add(load.measured_on)
    # A stray file with no branch is no proof of a main line.
    is_main_named = any(load.labels.branch for load in main)
    return [
        load
        for load in loads
        if load.load_id not in kept_ids
        and load.measured_on <= last_day
        and (is_main_named or len(days[load.labels.branch]) <= len(main_days))
    ]


def _merged(home: Home, name: str, project: Project, loads: list[Load]) -> dict[str, bool]:
    """The loads of a merge queue, or of no branch, that may be main's, and whether they are."""
    unplaced = {x.load_id: x.labels.commit for x in loads if is_unplaced(x.labels.branch)}
    # Without a repository, nothing shows that a commit is not on main.
    with suppress(LaptimeError):
        if project.repository and unplaced:
            on_main = Repository(home, name, project).on_main(filter(None, unplaced.values()))
            return {id: bool(hash) for id, hash in unplaced.items() if not hash or hash in on_main}
    return dict.fromkeys(unplaced, False)
