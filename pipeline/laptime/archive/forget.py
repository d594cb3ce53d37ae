"""Taking loads back out of the archive."""

from collections.abc import Sequence
from dataclasses import dataclass

from laptime.archive.acknowledgements import Acknowledgements
from laptime.archive.experiments import Experiments
from laptime.archive.loads import Archive
from laptime.archive.refusals import Refusals
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.text import shown


@dataclass(frozen=True)
class ToForget:
    load_ids: set[str]
    refusal_ids: set[str]
    projects: set[str]
    experiment_ids: set[str]

    @property
    def file_count(self) -> int:
        return len(self.load_ids | self.refusal_ids) + len(self.experiment_ids)


def select(home: Home, ids_or_projects: Sequence[str]) -> ToForget:
    archive = Archive(home)
    loads, refusals = archive.loads(), Refusals(home).all(with_retired=True)
    named = set(ids_or_projects)
    labels = [load.labels for load in loads] + [refusal.labels for refusal in refusals]
    stored = Experiments(home)
    experiments = stored.read(stored.ids() - named)
    projects = named & ({x.project for x in labels} | {x.project for x in experiments})
    experiment_ids = named & stored.ids()
    experiment_ids |= {each.experiment_id for each in experiments if each.project in projects}
    load_ids = named & archive.ids() | {x.load_id for x in loads if x.labels.project in projects}
    refusal_ids = {
        refusal.refusal_id
        for refusal in refusals
        if refusal.refusal_id in named or refusal.labels.project in projects
    }
    if unknown := named - projects - load_ids - refusal_ids - experiment_ids:
        raise LaptimeError(
            f"There is no project or load {shown(min(unknown))}. `laptime status` lists the "
            "projects, and `laptime query 'from loads'` the loads."
        )
    return ToForget(load_ids, refusal_ids, projects, experiment_ids)


def forget(home: Home, chosen: ToForget) -> None:
    """The next run drops their rows. Call this under the writer's lock."""
    for load_id in chosen.load_ids:
        Archive(home).remove(load_id)
    for refusal_id in chosen.refusal_ids:
        Refusals(home).remove(refusal_id)
    for experiment_id in chosen.experiment_ids:
        Experiments(home).remove(experiment_id)
    acknowledgements = Acknowledgements(home)
    for decision in acknowledgements.all():
        if decision.project in chosen.projects:
            acknowledgements.remove(decision)
