from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from laptime.cli.labels import (
    Attempt,
    Branch,
    Commit,
    CommittedAt,
    Config,
    Decimal,
    Device,
    Encoding,
    FormatName,
    Job,
    Map,
    Order,
    Project,
    RunId,
    Suite,
    UnitOption,
    checked_labels,
)
from laptime.cli.options import HomeOption
from laptime.cli.terminal import printable, say, showing_progress
from laptime.core.bucket_urls import is_bucket_url
from laptime.core.home import Home
from laptime.core.labels import DEFAULT
from laptime.core.text import counted

if TYPE_CHECKING:
    from laptime.intake.arrivals import Receipt

_FILES_SHOWN = 20


def ingest(
    paths: Annotated[
        list[str],
        typer.Argument(help="Files, folders, zip or tar files, URLs, or `s3://` addresses."),
    ],
    project: Project = DEFAULT,
    date: Annotated[
        datetime | None,
        Option(
            formats=["%Y-%m-%d"],
            metavar="YYYY-MM-DD",
            help="The day of measurement. Default: from the content, else the name, else today.",
        ),
    ] = None,
    format: FormatName = None,
    job: Job = None,
    config: Config = None,
    suite: Suite = None,
    device: Device = None,
    run_id: RunId = None,
    attempt: Attempt = None,
    commit: Commit = None,
    branch: Branch = None,
    committed_at: CommittedAt = None,
    columns: Map = None,
    unit: UnitOption = None,
    decimal: Decimal = None,
    date_order: Order = None,
    encoding: Encoding = None,
    home: HomeOption = None,
) -> None:
    """Validate files and archive them. The next run loads them."""
    from laptime.intake.acceptance import Intake
    from laptime.intake.arrivals import Arrival
    from laptime.intake.ci_job import find_ci_job
    from laptime.intake.sources.local import take_paths

    labels = checked_labels(
        project=project,
        date=date.date() if date else None,
        format=format,
        job=job,
        config=config,
        suite=suite,
        device=device,
        run_id=run_id,
        attempt=attempt,
        commit=commit,
        branch=branch,
        committed_at=committed_at,
        map=columns,
        unit=unit,
        decimal=decimal,
        date_order=date_order,
        encoding=encoding,
    )
    folder = Home.create(home)
    intake = Intake(folder)
    template = Arrival("", b"", labels, "ingest", ci_job=find_ci_job(folder, project))
    with showing_progress():
        for kind, group in groupby(paths, _kind_of):
            if kind == "bucket":
                from laptime.intake.sources.buckets import take_objects

                take_objects(intake, list(group), template)
            elif kind == "http":
                from laptime.intake.sources.http import take_urls

                take_urls(intake, list(group), template)
            else:
                take_paths(intake, list(map(Path, group)), template)
    print_receipt(folder, intake.receipt)
    if (ci := template.ci_job) and not (ci.is_of_main or branch):
        say(f"This CI job is for {ci.branch}, so files that name no branch count as its results.")
    if intake.receipt.accepted:
        say("Next: laptime run")
    if intake.receipt.unreachable or intake.receipt.refused:
        raise typer.Exit(1)


def _kind_of(path: str) -> str:
    if is_bucket_url(path):
        return "bucket"
    return "http" if path.lower().startswith(("http://", "https://")) else "local"


def accept(
    held_id: Annotated[str, typer.Argument(help="The id from the message, or `laptime status`.")],
    home: HomeOption = None,
) -> None:
    """Let in a file that a guard is holding, such as an empty skip list or one from the future."""
    from laptime.intake.acceptance import Intake
    from laptime.intake.sources.pull import note_accepted

    folder = Home.create(home)
    intake = Intake(folder)
    intake.accept_held(held_id)
    note_accepted(folder, held_id)
    print_receipt(folder, intake.receipt)
    say("Next: laptime run")


def print_receipt(home: Home, receipt: "Receipt") -> None:
    for load in receipt.accepted[:_FILES_SHOWN]:
        rows = counted(max(load.row_counts.values()), "row")
        details = f"{load.format}, {rows}, {load.measured_on}, load {load.load_id}"
        print(printable(f"Accepted {load.name}: {details}"))
    if len(receipt.accepted) > _FILES_SHOWN:
        print(f"Accepted {counted(len(receipt.accepted) - _FILES_SHOWN, 'more file')}")
    if receipt.known:
        print(f"Already archived: {counted(len(receipt.known), 'file')}")
    for warning in receipt.warnings:
        say(warning)
    for refusal in receipt.refused:
        say(f"Refused {refusal}\n  Kept in {home.rejected / refusal.refusal_id}")
    for message in receipt.unreachable:
        say(message)
