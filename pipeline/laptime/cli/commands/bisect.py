import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from laptime.cli import experiments as shared
from laptime.cli.labels import Decimal, Encoding, Map, UnitOption, checked_labels
from laptime.cli.options import HomeOption
from laptime.cli.output import ListFormat, print_list
from laptime.cli.running import run_pipeline
from laptime.cli.terminal import say
from laptime.cli.wording import print_sentences
from laptime.core.errors import LaptimeError
from laptime.core.experiment_defaults import MARGIN_PERCENT, MAX_PAIRS
from laptime.core.git import Git
from laptime.core.home import Home
from laptime.core.labels import DEFAULT
from laptime.warehouse.published import connect_current

if TYPE_CHECKING:
    from laptime.archive.experiments import Experiment
    from laptime.experiments.commits import Commits

_IN_JSON = (
    *("verdict", "culprit", "candidates", "subject"),
    *("evidence", "is_finished", "run_count", "experiment_id"),
)


def bisect(
    context: typer.Context,
    finding: Annotated[
        str | None,
        Argument(help="A finding's id, or a failing test. It supplies the next three options."),
    ] = None,
    good: Annotated[str | None, Option(metavar="REV", help="A commit without the change.")] = None,
    bad: Annotated[str | None, Option(metavar="REV", help="A later commit with it.")] = None,
    name: Annotated[
        str | None, Option(metavar="GLOB", help="The benchmark or test. Default: any.")
    ] = None,
    repo: Annotated[
        Path | None,
        Option(help="The git repository. Default: the project's, else the current folder."),
    ] = None,
    setup: shared.Setup = None,
    margin: shared.Margin = None,
    format: ListFormat = "table",
    project: Annotated[
        str, Option(help="Without a finding, the project whose settings to use.")
    ] = DEFAULT,
    fresh: shared.Fresh = False,
    max_pairs: shared.MaxPairs = MAX_PAIRS,
    max_minutes: shared.MaxMinutes = 240,
    timeout: shared.Timeout = None,
    setup_timeout: shared.SetupTimeout = None,
    columns: Map = None,
    unit: UnitOption = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    home: HomeOption = None,
) -> None:
    """Find the commit that made a benchmark worse or broke a test, and confirm it.

    The COMMAND after `--` runs in a checkout of each commit that is tried, and writes `{output}` in
    any format that laptime reads. Default: the project's `bisect_command`.
    """
    if not (finding or (good and bad)):
        raise typer.BadParameter("name a finding, or both --good and --bad")

    from laptime.core.repository import Repository
    from laptime.core.settings import read_settings
    from laptime.experiments.bench import Budget
    from laptime.experiments.commits import Commits
    from laptime.experiments.runner import Procedure
    from laptime.experiments.running import Question, run_bisection
    from laptime.experiments.suspects import Suspect, find_suspect
    from laptime.experiments.unattended import project_commits

    if finding:
        with connect_current(home) as database:
            suspect = find_suspect(database, finding)
    else:
        suspect = Suspect(project, good, bad, "*")
    good, bad = good or suspect.good, bad or suspect.bad
    if not (good and bad):
        raise LaptimeError(f"{finding} has no known good and bad commit. Give --good and --bad.")

    settings = read_settings(Home.find(home)).project(suspect.project)
    if not (command := context.meta["command"] or settings.bisect_command):
        raise typer.BadParameter("give the command to run, after `--`")
    procedure = Procedure(
        command,
        settings.bisect_setup if setup is None else shared.setup_words(setup),
        name or suspect.name,
        None if name else suspect.metric,
        timeout or settings.bisect_timeout_s,
        setup_timeout or settings.bisect_setup_timeout_s,
        checked_labels(
            project=suspect.project, map=columns, unit=unit, decimal=decimal, encoding=encoding
        ),
    )
    is_own_range = suspect.finding_id and (good, bad) == (suspect.good, suspect.bad)
    question = Question(
        suspect.project,
        good,
        bad,
        procedure,
        margin / 100 if margin else suspect.margin or MARGIN_PERCENT / 100,
        Budget(max_pairs, max_minutes),
        fresh,
        suspect.finding_id,
        f"{good}..{bad}" if is_own_range else None,
    )
    folder = Home.create(home)
    with shared.experimenting(folder):
        if repo or not settings.repository:
            commits = Commits(Git((repo or Path()).absolute()))
        else:
            repository = Repository(folder, suspect.project, settings)
            commits = project_commits(folder, suspect.project, repository)
        experiment = run_bisection(folder, commits, question)
    _print(experiment, commits, format)
    if suspect.finding_id:
        with redirect_stdout(sys.stderr):
            run_pipeline(folder, verbose=False)


def _print(experiment: "Experiment", commits: "Commits", format: str) -> None:
    sentences = [experiment.evidence, f"The command ran {experiment.run_count:,} times."]
    if not experiment.is_finished:
        sentences.append("The same command goes on from here.")
    if format == "json":
        print(json.dumps({key: getattr(experiment, key) for key in _IN_JSON}, indent=2))
        say(" ".join(sentences))
        return
    rows = [
        {
            "culprit" if experiment.culprit else "candidate": commit,
            "subject": commits.subject(commit),
        }
        for commit in experiment.candidates
    ]
    print(f"Verdict: {experiment.verdict}" + ("\n" if rows else ""))
    print_list(rows, dict, format)
    print_sentences(sentences, format)
