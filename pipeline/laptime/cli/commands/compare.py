from functools import partial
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
    Suite,
    UnitOption,
    checked_labels,
)
from laptime.cli.ledger import print_ledger
from laptime.cli.options import (
    IS_CLIENT,
    AllowMissing,
    HomeOption,
    RunnerStatus,
    needs_the_full_install,
)
from laptime.cli.output import ListFormat
from laptime.cli.terminal import say
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.core.text import shown
from laptime.findings.staleness import old_baseline_warnings, unpublished_warnings
from laptime.warehouse.published import check_project, connect_current

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from laptime.gates.gate import Gate
    from laptime.gates.ledger import Ledger
    from laptime.gates.main.summary import MainSummary
    from laptime.gates.run.results import Results


def compare(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Results of one run: files, folders or archives. Default: the newest that are "
            "stored for --branch."
        ),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Judge by an exported `main.json.gz`, with no home: a file, an HTTP address or "
            "an `s3://` address.",
        ),
    ] = None,
    project: Annotated[
        str | None, typer.Option(help="The project. Default: that of --against, or `default`.")
    ] = None,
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
            help="Exit with 1 unless every failure is excused, nothing is slower, worse or "
            "unreadable, and all that is missing is explained.",
        ),
    ] = False,
    fail_on_missing: Annotated[
        bool,
        typer.Option(
            "--fail-on-missing",
            help="As --fail-on-new, and also if anything is renamed, deleted or not judged.",
        ),
    ] = False,
    allow_missing: AllowMissing = None,
    runner_status: RunnerStatus = None,
    columns: Map = None,
    unit: UnitOption = None,
    decimal: Decimal = None,
    date_order: Order = None,
    encoding: Encoding = None,
    home: HomeOption = None,
) -> None:
    """Judge a pull request's results against main, without storing them."""
    from laptime.core.settings import use_secret_patterns
    from laptime.gates.absences import Absences
    from laptime.gates.checkout import paths_here
    from laptime.gates.run.candidate import from_readings
    from laptime.intake.preview import read_each

    labels = checked_labels(
        project=project, job=job, config=config, suite=suite, device=device, commit=commit,
        branch=branch, run_id=run_id, map=columns, unit=unit, decimal=decimal,
        date_order=date_order, encoding=encoding,
    )  # fmt: skip
    if IS_CLIENT and against is None:
        needs_the_full_install()
    if not paths and (against is not None or not branch):
        stored = ", or a stored --branch" if against is None else ""
        raise typer.BadParameter(f"name the files to compare{stored}")
    folder = Home.find(home)
    use_secret_patterns(folder)
    absences = Absences(
        tuple(allow_missing or ()),
        expects_other_configs=not config,
        expects_other_devices=not device,
    )

    def judged(gate: "Gate", run: "Results") -> tuple["Ledger", "MainSummary"]:
        own_paths = partial(paths_here, Path.cwd(), run.commit) if paths else list
        return gate.judge(run, absences, runner_status, own_paths)

    if against is not None:
        from laptime.cli import exported_gate

        summary = exported_gate.read_summary(against, project)
        project = summary.about.project
        run = from_readings(read_each(paths or [], labels), labels)
        ledger, main = exported_gate.judge(summary, lambda gate: judged(gate, run))
    else:
        project = labels.project
        with connect_current(home) as database:
            for warning in unpublished_warnings(
                database, folder, project, None if paths else branch
            ):
                say(warning)
            if fail_on_new or fail_on_missing:
                check_project(database, project)
            if paths:
                run = from_readings(read_each(paths, labels), labels)
            else:
                run = _stored(database, folder, labels)
            ledger, main = judged(_gate(database, folder, project), run)

    print_ledger(ledger, run.commit, format, is_strict=fail_on_missing)
    unread = [
        fault for fault in run.file_faults if fault.verdict == "unreadable" and not fault.place
    ]
    for fault in unread:
        say(f"{fault.name}: {fault.cause}")
    used = filter(None, map(main.baselines.known_as, run.by_series))
    last_seen = [main.baselines.by_series[series].last_seen_at for series in used]
    for warning in old_baseline_warnings(project, last_seen):
        say(warning)
    is_gate = fail_on_new or fail_on_missing
    if unread or (is_gate and not ledger.passes(is_strict=fail_on_missing)):
        raise typer.Exit(1)


def _stored(database: "DuckDBPyConnection", home: Home, labels: Labels) -> "Results":
    """The branch's newest results, with a fault for each newer one that cannot be judged."""
    from laptime.findings.newer_results import NewerResults
    from laptime.gates.run.results import Results
    from laptime.warehouse.judging.branch import newest_of_branch

    found = newest_of_branch(database, labels)
    if newer := NewerResults(database, home, labels).than(found[1] if found else None):
        note = "The branch's published results are not its newest, so they are not judged."
        return Results({}, branch=labels.branch, notes=[note] * bool(found), file_faults=newer)
    if not found:
        raise LaptimeError(
            f"The project {shown(labels.project)} has no such results of the branch "
            f"{shown(labels.branch or '')}. Ingest them with --branch and run, or name their "
            "files. The main line itself is judged by `laptime regressions`."
        )
    return found[0]


def _gate(database: "DuckDBPyConnection", home: Home, name: str) -> "Gate":
    from laptime.core.repository import Repository
    from laptime.core.settings import read_settings
    from laptime.gates.gate import Gate
    from laptime.warehouse.judging.main_marts import MainMarts
    from laptime.warehouse.writer import writer_lock

    project = read_settings(home).project(name)
    repository = Repository(home, name, project) if project.repository else None
    if repository and repository.is_remote:
        try:
            with writer_lock(home):
                repository.fetch()
        except (LaptimeError, OSError) as error:
            say(f"Warning: the repository cannot be fetched, so its last copy serves: {error}")
    return Gate(MainMarts(database, name), project, repository)
