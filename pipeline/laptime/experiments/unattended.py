"""Bisects a finding by its project's settings, as the sensor's runs do."""

from dataclasses import replace

from laptime.archive.experiments import Experiment
from laptime.core import clock
from laptime.core.errors import LaptimeError
from laptime.core.experiment_defaults import MARGIN_PERCENT, MAX_PAIRS
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.core.repository import Repository
from laptime.core.settings import read_settings
from laptime.experiments.bench import Budget
from laptime.experiments.commits import Commits
from laptime.experiments.runner import Procedure
from laptime.experiments.running import Question, archive_failure, run_bisection
from laptime.experiments.suspects import find_suspect
from laptime.experiments.workspace import experiment_lock
from laptime.warehouse.published import connect_current


def bisect_finding(home: Home, finding_id: str, max_minutes: float | None) -> Experiment:
    with connect_current(home.root) as database:
        suspect = find_suspect(database, finding_id)
    name, good, bad = suspect.project, suspect.good, suspect.bad
    project = read_settings(home).project(name)
    if not (project.repository and project.bisect_command):
        raise LaptimeError(f"Set repository and bisect_command under [projects.{name}].")
    if not (good and bad):
        raise LaptimeError(f"The results behind {finding_id} name no commits.")
    procedure = Procedure(
        project.bisect_command,
        project.bisect_setup,
        suspect.name,
        suspect.metric,
        project.bisect_timeout_s,
        project.bisect_setup_timeout_s,
        Labels(name),
    )
    budget = Budget(MAX_PAIRS, max_minutes or project.bisect_minutes_a_day)
    question = Question(
        name, good, bad, procedure, suspect.margin or MARGIN_PERCENT / 100, budget,
        finding_id=suspect.finding_id, finding_range=f"{good}..{bad}",
    )  # fmt: skip
    with experiment_lock(home):
        # A repository that cannot be reached today may be there tomorrow, so that is no verdict.
        repository = Repository(home, name, project)
        commits = project_commits(home, name, repository)
        on_main = repository.main_commits([good, bad])
        started_at = clock.now()
        try:
            # Anyone who can open a pull request can write the commits of other branches.
            for commit in (good, bad):
                if commit not in on_main:
                    raise LaptimeError(f"{commit} is not on the main line, so it is not run.")
            base, head = on_main[good].hash, on_main[bad].hash
            return run_bisection(home, commits, replace(question, base=base, head=head))
        except LaptimeError as error:
            archive_failure(home, question, started_at, str(error))
            raise


def project_commits(home: Home, name: str, repository: Repository) -> Commits:
    """Call this under the experiments' lock."""
    return Commits(repository.with_files(home.experiments / "repositories" / f"{name}.git"))
