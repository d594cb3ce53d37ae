from typing import Annotated

from typer import Option

from laptime.cli import destinations
from laptime.cli.options import HomeOption
from laptime.core.home import Home


def report(
    project: Annotated[str | None, Option(help="Only this project, in one file.")] = None,
    output: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="Write one file here, or to an `s3://` address, and not the home's `report/`.",
        ),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Write the explorer, a static site that works offline, and print its path."""
    from laptime.explorer.page import write_report

    if destination := destinations.file(output):
        with destinations.writing(destination) as path:
            write_report(Home.find(home), project, path)
    print(destination or write_report(Home.find(home), project))
