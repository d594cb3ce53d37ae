"""What each pull does for the projects in `laptime.toml`: fetch commits, and prune branches."""

from contextlib import suppress
from datetime import timedelta

from laptime.archive.loads import Archive, Load
from laptime.core import clock, progress
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.repository import Repository
from laptime.core.settings import Settings
from laptime.core.settings.projects import Project
from laptime.core.text import counted
from laptime.intake.renamed_devices import carry_over_acknowledgements


def keep_up(home: Home, settings: Settings) -> None:
    """Fetches, prunes, and updates old acknowledgements. Call this under the writer's lock."""
    carry_over_acknowledgements(home)
    archive = Archive(home)
    is_pruning = any(p.keep_branch_days is not None for p in settings.projects.values())
    loads = archive.loads() if is_pruning else []
    for name, project in settings.projects.items():
        if project.repository:
            try:
                _fetch(Repository(home, name, project), name)
            except LaptimeError as error:
                progress.log.warning("Warning: the repository of %s is not fresh: %s", name, error)
        if expired := _expired(project, [load for load in loads if load.labels.project == name]):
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


def _expired(project: Project, loads: list[Load]) -> list[Load]:
    if project.keep_branch_days is None or not loads:
        return []
    newest_day = min(max(load.measured_on for load in loads), clock.today())
    first_kept = newest_day - timedelta(days=min(project.keep_branch_days, 100_000))
    return [
        load
        for load in loads
        if load.labels.branch
        and not project.is_main(load.labels.branch)
        and load.measured_on < first_kept
        # A file that names several branches itself keeps them, and main may be among them.
        # Its record says so only in the warning of `Labelling.unused`.
        and not any("values of branch" in warning for warning in load.warnings)
    ]
