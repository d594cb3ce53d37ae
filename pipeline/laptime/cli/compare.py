from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from laptime.cli.labels import (
    Branch,
    Commit,
    Config,
    Decimal,
    Device,
    Encoding,
    Job,
    Map,
    Order,
    Project,
    Suite,
    UnitOption,
    checked_labels,
)
from laptime.cli.options import HomeOption
from laptime.cli.output import ListFormat, print_list
from laptime.cli.terminal import say
from laptime.cli.wording import amount, change, print_results, print_sentences, remark, subject
from laptime.core.home import Home
from laptime.core.labels import DEFAULT
from laptime.core.text import some_of
from laptime.findings.staleness import unpublished_warnings
from laptime.findings.verdicts import GAPS, REGRESSIONS
from laptime.warehouse.published import Record, connect

if TYPE_CHECKING:
    from laptime.findings.merge_base import Base

_MISSING_NAMED = 20


def compare(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Results of one run: files, folders or archives. Default: the newest that are "
            "stored for --branch."
        ),
    ] = None,
    project: Project = DEFAULT,
    job: Job = None,
    config: Config = None,
    suite: Suite = None,
    device: Device = None,
    commit: Commit = None,
    branch: Branch = None,
    run_id: Annotated[
        str | None, typer.Option(help="Take the files for this one run, whatever their own ids.")
    ] = None,
    format: ListFormat = "table",
    fail_on_new: Annotated[
        bool,
        typer.Option(
            "--fail-on-new",
            help="Exit with 1 if anything is slower, worse, wrong or has failed, or nothing has "
            "a baseline.",
        ),
    ] = False,
    fail_on_missing: Annotated[
        bool,
        typer.Option(
            "--fail-on-missing",
            help="As --fail-on-new, and also if anything with a baseline is missing or not judged.",
        ),
    ] = False,
    columns: Map = None,
    unit: UnitOption = None,
    decimal: Decimal = None,
    date_order: Order = None,
    encoding: Encoding = None,
    home: HomeOption = None,
) -> None:
    """Judge a pull request's results against main, without storing them."""
    from laptime.findings import candidate, stored
    from laptime.findings import compare as judge
    from laptime.findings.merge_base import find_base
    from laptime.intake.preview import read_only

    labels = checked_labels(
        project=project, job=job, config=config, suite=suite, device=device, commit=commit,
        branch=branch, run_id=run_id, map=columns, unit=unit, decimal=decimal,
        date_order=date_order, encoding=encoding,
    )  # fmt: skip
    if not paths and not branch:
        raise typer.BadParameter("name the files to compare, or a stored --branch")
    folder = Home.find(home)
    with connect(home) as database:
        for warning in unpublished_warnings(database, folder, project, None if paths else branch):
            say(warning)
        if paths:
            readings = (reading for path in paths for reading in read_only(path, labels))
            results = candidate.from_readings(readings, labels)
        else:
            results = stored.from_branch(database, folder, labels)
        base = find_base(folder, project, results.commit, results.branch)
        judgement = judge.compare(database, project, results, base)

    rows = [vars(comparison) for comparison in judgement.comparisons]
    summary = [*_summary(rows, project, base), *results.notes, *judgement.notes]
    if format == "json":
        # Programs take each object for something that the run has, unless they ask for the rest.
        listed = [row for row in rows if fail_on_missing or row["verdict"] != "missing"]
        print_list(listed, _row, format)
        summary += _missing_in_words(rows)
    else:
        print_results([row for row in rows if row["verdict"] != "unchanged"], _row, format)
    print_sentences(summary, format)
    for warning in judgement.warnings:
        say(warning)

    failing = (*REGRESSIONS, *GAPS) if fail_on_missing else REGRESSIONS
    has_failed = any(row["verdict"] in failing for row in rows) or not any(map(_is_compared, rows))
    if has_failed and (fail_on_new or fail_on_missing):
        raise typer.Exit(1)


def _is_compared(row: Record) -> bool:
    return row["baseline"] is not None and row["verdict"] != "missing"


def _summary(rows: list[Record], project: str, base: "Base") -> list[str]:
    counts = Counter(row["verdict"] for row in rows)
    sentences = [", ".join(f"{count:,} {verdict}" for verdict, count in counts.items()) + "."]
    if counts["no baseline"] and not any(map(_is_compared, rows)):
        sentences.append(
            f"There is no baseline: the project {project} has no history of any of these. "
            "Are --job, --config, --suite and --device as they were when it was ingested?"
        )
    elif base.note:
        sentences.append(base.note)
        later = [row for row in rows if _is_compared(row) and not row["baseline_commit"]]
        if base.commits and later:
            sentences.append(
                f"For {len(later):,} with no result by then, its present level served."
            )
    return sentences


def _missing_in_words(rows: list[Record]) -> list[str]:
    names = [
        subject(row) + (f" ({note})" if (note := remark(row)) else "")
        for row in rows
        if row["verdict"] == "missing"
    ]
    return [f"Missing: {some_of(names, _MISSING_NAMED)}."] if names else []


def _row(row: Record) -> Record:
    return {
        "verdict": row["verdict"],
        "what": subject(row),
        "where": row["place"],
        "baseline": amount(row["baseline"], row["unit"]),
        "now": amount(row["value"], row["unit"]),
        "change": change(row["ratio"]),
    }
