"""The options that label a file, for the commands that read one."""

from typing import Annotated, Any

import typer
from typer import Option

from laptime.core.errors import LaptimeError
from laptime.core.labels import DateOrder, DecimalMark, Labels, Unit, checked_pairs

_AMBIGUITY = "Where a file is ambiguous"

Project = Annotated[str, Option(help="The project. Projects never mix.")]
FormatName = Annotated[str | None, Option(help="Default: detected from the content.")]
Job = Annotated[str | None, Option(help="The CI job that the test results come from.")]
Config = Annotated[str | None, Option(help="The test config within the job.")]
Suite = Annotated[str | None, Option(help="The suite that the kernels belong to.")]
Device = Annotated[str | None, Option(help="The device that ran the kernels.")]
RunId = Annotated[str | None, Option(help="The run. Default: its time and commit.")]
Commit = Annotated[str | None, Option(help="The commit that was measured.")]
Branch = Annotated[
    str | None, Option(help="Its branch. Only the main line feeds weights, lists and findings.")
]
Attempt = Annotated[
    int | None,
    Option(min=1, max=10**18 - 1, help="Which attempt at the run it is. A higher one is a retry."),
]
CommittedAt = Annotated[
    str | None,
    Option(
        metavar="TIME",
        help="When the commit was made, as `git show -s --format=%cI` prints it. It orders runs.",
    ),
]
UnitOption = Annotated[
    Unit | None, Option(help="The unit of times that state none.", rich_help_panel=_AMBIGUITY)
]
Decimal = Annotated[
    DecimalMark | None, Option(help="The decimal mark.", rich_help_panel=_AMBIGUITY)
]
Order = Annotated[
    DateOrder | None, Option(help="Whether day or month comes first.", rich_help_panel=_AMBIGUITY)
]
Encoding = Annotated[
    str | None, Option(help="The text encoding, such as `cp1251`.", rich_help_panel=_AMBIGUITY)
]
Map = Annotated[
    list[str] | None,
    Option(
        "--map",
        metavar="FIELD=COLUMN",
        help="Read any table by naming its columns, as in `kernel=Name`. `kernel==gemm` gives all "
        "rows that text. May repeat.",
    ),
]


def checked_labels(**given: Any) -> Labels:
    try:
        if given.get("committed_at"):
            from laptime.formats.parsing.dates import parse_moment

            order = given.get("date_order")
            given["committed_at"] = parse_moment(given["committed_at"], "--committed-at", order)
        if given.get("map"):
            given["map"] = checked_pairs(given["map"])
        labels = Labels(**{name: value for name, value in given.items() if value})
        labels.check_text()
        if labels.format:
            from laptime.formats.registry import format_named

            format_named(labels.format)
    except LaptimeError as error:
        raise typer.BadParameter(str(error)) from error
    return labels
