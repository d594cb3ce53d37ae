"""What `ab` and `bisect` share: their options, and running one experiment."""

import shlex
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from typer import Option
from typer.core import TyperCommand

from laptime.cli.terminal import say, showing_progress
from laptime.core.home import Home

_BUDGET = "Budget"
_SHELL_SYNTAX = {"&&", "||", "|", ";", ">", ">>", "<"}

Setup = Annotated[
    str | None,
    Option(metavar="COMMAND", help="Runs once in each checkout first, as in `'make -j8'`."),
]
Margin = Annotated[
    float | None,
    Option(
        metavar="PERCENT",
        min=0.01,
        max=100,
        help="A smaller change counts as the same. Default: 3, or a third of a finding's change.",
    ),
]
MaxPairs = Annotated[
    int, Option(min=1, help="The most pairs of runs for one comparison.", rich_help_panel=_BUDGET)
]
MaxMinutes = Annotated[
    float,
    Option(min=0, help="Start no further pair after this long.", rich_help_panel=_BUDGET),
]
Timeout = Annotated[
    float | None,
    Option(
        metavar="SECONDS",
        min=0.001,
        help="The longest that one run may take. Default: 600.",
        rich_help_panel=_BUDGET,
    ),
]
SetupTimeout = Annotated[
    float | None,
    Option(
        metavar="SECONDS",
        min=0.001,
        help="The longest that one set-up may take. Default: 3600.",
        rich_help_panel=_BUDGET,
    ),
]
Fresh = Annotated[bool, Option("--fresh", help="Do not resume a stopped experiment.")]


class WithCommand(TyperCommand):
    """Keeps what follows `--` apart, which the parser would mix with the arguments before it."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        ctx.meta["command"] = tuple(args[cut + 1 :])
        return super().parse_args(ctx, args[:cut])

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "-- COMMAND..."]


def setup_words(setup: str) -> tuple[str, ...]:
    try:
        words = tuple(shlex.split(setup))
    except ValueError as error:
        raise typer.BadParameter(f"{error}.", param_hint="--setup") from None
    if syntax := _SHELL_SYNTAX.intersection(words):
        raise typer.BadParameter(
            f"no shell runs it, so {min(syntax)} means nothing. Use a script.", param_hint="--setup"
        )
    return words


@contextmanager
def experimenting(home: Home) -> Iterator[None]:
    from laptime.experiments.workspace import experiment_lock

    # CI cancels with SIGTERM, and the checkouts must go then too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with showing_progress(), experiment_lock(home):
            yield
    except KeyboardInterrupt:
        say("Stopped. The same command resumes with the pairs that it has.")
        raise typer.Exit(130) from None
