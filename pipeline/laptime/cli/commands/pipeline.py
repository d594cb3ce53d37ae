"""The commands that run the pipeline."""

import sys
from typing import Annotated

import typer

from laptime.cli.commands.ingest import print_receipt
from laptime.cli.options import HomeOption, Verbose, as_called
from laptime.cli.running import run_pipeline
from laptime.cli.terminal import showing_progress
from laptime.core import clock
from laptime.core.home import Home
from laptime.core.text import counted


def demo(context: typer.Context, home: HomeOption = None, verbose: Verbose = False) -> None:
    """Load real samples and a made-up project, build the warehouse, and show what it found."""
    from laptime.cli.tour import print_tour
    from laptime.demo.made_up.history import PROJECT
    from laptime.demo.made_up.loading import ingest_made_up
    from laptime.demo.real_samples import check_projects_are_free, ingest_samples
    from laptime.intake.arrivals import Receipt
    from laptime.warehouse.writer import writer_lock

    folder = Home.create(home)
    check_projects_are_free(folder)
    with showing_progress(verbose), writer_lock(folder):
        samples = ingest_samples(folder)
        made_up = ingest_made_up(folder, clock.today())
    print_receipt(folder, samples)
    if made_up.accepted:
        print(f"Made up {counted(len(made_up.accepted), 'file')} for the project {PROJECT}")
    print_receipt(folder, Receipt(refused=made_up.refused))
    run_pipeline(folder, verbose, pull=True)
    print_tour(folder, as_called(context))


def run(context: typer.Context, home: HomeOption = None, verbose: Verbose = False) -> None:
    """Pull the sources, load what is pending, publish, and say what changed since the last run."""
    run_pipeline(Home.create(home), verbose, pull=True, with_news=True, laptime=as_called(context))


def rebuild(home: HomeOption = None, verbose: Verbose = False) -> None:
    """Build the warehouse again from the archive alone."""
    run_pipeline(Home.create(home), verbose, from_scratch=True)


def forget(
    targets: Annotated[
        list[str] | None,
        typer.Argument(help="Ids of loads, refusals or experiments, or names of projects."),
    ] = None,
    project: Annotated[str | None, typer.Option(help="A project to remove whole.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    home: HomeOption = None,
    verbose: Verbose = False,
) -> None:
    """Delete loads or whole projects from the archive, and publish without them."""
    from laptime.archive import forget as store
    from laptime.warehouse.writer import writer_lock

    names = [*(targets or []), *([project] if project else [])]
    if not names:
        raise typer.BadParameter("name a load or a project")
    folder = Home.create(home)
    chosen = store.select(folder, names)
    files = counted(chosen.file_count, "file")
    if sys.stdin.isatty() and not yes:
        typer.confirm(f"Delete {files} from {folder.root} for good?", abort=True, err=True)
    with showing_progress(verbose), writer_lock(folder):
        store.forget(folder, chosen)
    print(f"Forgot {files}")
    run_pipeline(folder, verbose)


def ui(
    host: Annotated[str, typer.Option(help="The address to listen on. There is no login.")] = (
        "127.0.0.1"
    ),
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 3000,
    home: HomeOption = None,
    verbose: Verbose = False,
) -> None:
    """Serve the Dagster UI, with the daemon that runs the schedules."""
    from laptime.core.settings import read_settings
    from laptime.orchestration import ui as dagster_ui

    folder = Home.create(home)
    read_settings(folder)
    with showing_progress(with_bar=False):
        raise typer.Exit(dagster_ui.serve(folder, host, port, verbose))
