import os
import re
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from laptime.cli.terminal import say
from laptime.core.errors import LaptimeError
from laptime.core.text import counted, valid_text

_MOST_SHARDS = 10_000


def split(
    shard: Annotated[str, Option(metavar="I/N", help="This shard, from 1, such as 2/8.")],
    plan: Annotated[
        Path | None,
        Option(metavar="FILE", help="A plan from `laptime plan`. Default: split evenly."),
    ] = None,
    command: Annotated[
        list[str] | None,
        Argument(
            help="After `--`: run this with the files as its last arguments, in place of printing "
            "them. An empty shard runs nothing."
        ),
    ] = None,
) -> None:
    """Read today's test files on standard input, and print this shard's. It needs no home."""
    from laptime.sharding import splitting
    from laptime.sharding.plan import Plan

    found = re.fullmatch(r"([0-9]{1,5})/([0-9]{1,5})", shard)
    if not found or not 1 <= (index := int(found[1])) <= (count := int(found[2])) <= _MOST_SHARDS:
        raise typer.BadParameter("write I/N, with I from 1 to N, as in 2/8", param_hint="--shard")
    planned = Plan.read(plan) if plan else None
    shards, new_count = splitting.split(_listed(), count, planned)
    own, total = shards[index - 1], sum(map(len, shards))

    knows = f" The plan knows {total - new_count:,} of them." if planned else ""
    say(f"Shard {index}/{count} has {len(own):,} of {counted(total, 'file')}.{knows}")
    if planned and len(planned.shards) != count:
        say(f"The plan is for {counted(len(planned.shards), 'shard')}, so it is dealt again.")
    if planned and 2 * new_count > total:
        say("Warning: every file still runs once, but the shards may not be balanced.")
    if not command:
        sys.stdout.buffer.write(b"".join(os.fsencode(name) + b"\n" for name in own))
    elif own:
        try:
            os.execvp(command[0], [*command, *own])
        except OSError as error:
            # Not 1, which a runner gives for failed tests.
            say(f"Cannot run {valid_text(command[0])}: {error.strerror}.")
            raise typer.Exit(127) from None


def _listed() -> list[str]:
    if sys.stdin.isatty():
        raise LaptimeError(
            "Pipe today's files in, as in `git ls-files '*.test.js' | laptime split`."
        )
    text = os.fsdecode(sys.stdin.buffer.read()).removeprefix("\ufeff")
    if "\0" in text:
        raise LaptimeError("Standard input must be UTF-8 text, with one file on each line.")
    if not (names := [line.strip() for line in text.split("\n") if line.strip()]):
        raise LaptimeError("Standard input lists no files. Has the command that lists them failed?")
    return names
