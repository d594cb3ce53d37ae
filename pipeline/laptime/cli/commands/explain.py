from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from laptime.cli import experiments as shared
from laptime.cli.labels import Encoding, UnitOption, checked_labels
from laptime.cli.options import HomeOption
from laptime.cli.output import ListFormat, print_list, without_empty_columns
from laptime.cli.wording import print_sentences
from laptime.core.experiment_defaults import MAX_PAIRS
from laptime.core.home import Home
from laptime.core.labels import DEFAULT
from laptime.core.numbers import duration, number
from laptime.core.tabular import Record, shorten

if TYPE_CHECKING:
    from laptime.archive.experiments import Grown


def explain(
    context: typer.Context,
    subject: Annotated[
        str, Argument(metavar="FINDING|BASE", help="A finding's id, or the commit to compare with.")
    ],
    head: Annotated[str | None, Argument(help="With BASE, the commit to explain.")] = None,
    name: Annotated[
        str | None, Option(help="Without a finding or a command, the sweep's operators to profile.")
    ] = None,
    repo: shared.Repo = None,
    setup: shared.Setup = None,
    format: ListFormat = "table",
    project: shared.Project = DEFAULT,
    max_minutes: shared.MaxMinutes = 60,
    timeout: shared.Timeout = None,
    setup_timeout: shared.SetupTimeout = None,
    unit: UnitOption = None,
    encoding: Encoding = None,
    home: HomeOption = None,
) -> None:
    """Profile a finding's culprit and its parent, or any two commits, and list what grew.

    py-spy profiles a Python COMMAND after `--`. Any other writes `{output}` as folded stacks, pprof
    or a Chrome trace. A sweep's finding needs none.
    """
    from laptime.experiments.bench import Budget
    from laptime.experiments.profiling.explaining import run_explanation
    from laptime.experiments.questions import Given

    suspect = shared.suspect_of(home, None if head else subject, project)
    given = Given(
        base=head and subject,
        head=head,
        name=name,
        command=context.meta["command"],
        setup=shared.setup_words(setup),
        timeout_s=timeout,
        setup_timeout_s=setup_timeout,
        labels=checked_labels(project=project, unit=unit, encoding=encoding),
    )
    folder, budget = Home.create(home), Budget(MAX_PAIRS, max_minutes)
    with shared.experimenting(folder, repo, suspect, given, budget, resumes=False) as asked:
        commits, question = asked
        if culprit := suspect.culprit:
            question = replace(question, base=commits.parent(culprit), head=culprit)
        experiment = run_explanation(folder, commits, question)

    grown = experiment.growth.functions if experiment.growth else []
    rows = [row.model_dump() for row in grown] if format == "json" else readable(grown)
    print_list(rows, dict, format)
    ends = f"{experiment.head_commit[:12]} against {experiment.base_commit[:12]}"
    sentences = [experiment.evidence, f"That is {ends}, from {experiment.run_count:,} runs."]
    if not head and not suspect.culprit:
        sentences.append(
            f"That is the finding's whole range, which `laptime bisect {subject}` would narrow."
        )
    print_sentences(sentences, format)
    shared.publish(folder, suspect)


def readable(grown: list["Grown"]) -> list[Record]:
    def calls(row: "Grown") -> str:
        if row.calls_before is None or row.calls_after is None:
            return ""
        return f"{number(row.calls_before)} → {number(row.calls_after)}"

    return without_empty_columns(
        [
            {
                "what": shorten(row.name, 120) + " (with its callees)" * row.includes_callees,
                "before": duration(row.before_s),
                "after": duration(row.after_s),
                "grew by": duration(row.after_s - row.before_s),
                "calls": calls(row),
                "where": row.place,
                "edited": "yes" * row.is_edited,
            }
            for row in grown
        ]
    )
