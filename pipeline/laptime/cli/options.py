"""Options that several commands share."""

import os
import shlex
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from laptime.core.errors import LaptimeError

IS_CLIENT = find_spec("laptime_assets") is None
"""The package laptime-client has this same source, without the warehouse's libraries."""

HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home",
        help="The home folder. Default: `LAPTIME_HOME`, else `./laptime-data`.",
        file_okay=False,
    ),
]
Owner = Annotated[
    str | None,
    typer.Option(help="Only what CODEOWNERS gives to this person or team, such as @org/ml."),
]
AllowMissing = Annotated[
    list[str] | None,
    typer.Option(
        metavar="GLOB",
        help="Test files, benchmarks or `JOB / CONFIG` that are gone on purpose. May repeat.",
    ),
]
RunnerStatus = Annotated[
    int | None,
    typer.Option(help="The runner's exit status. Unless it is 0, the reports must account for it."),
]
Verbose = Annotated[bool, typer.Option("--verbose", help="Show Dagster's and dbt's logs.")]


def as_called(context: typer.Context) -> str:
    """`laptime`, with the `--home` that was given before or after the command's name."""
    home = context.params.get("home") or context.find_root().params.get("home")
    return f"laptime --home {shlex.quote(str(home))}" if home else "laptime"


def needs_the_full_install() -> None:
    raise LaptimeError(
        "This is laptime-client, which has `split`, `label`, `check` and `compare --against`. "
        "All else needs the full install of laptime, in an environment of its own."
    )


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print(f"laptime {version('laptime-client' if IS_CLIENT else 'laptime')}")
        raise typer.Exit


def before_any_command(
    home: HomeOption = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    if home:
        os.environ["LAPTIME_HOME"] = str(home)
