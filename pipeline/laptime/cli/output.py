"""Results, on standard output."""

import shutil
import sys
from collections.abc import Callable, Iterable
from typing import Annotated, Literal

import typer

from laptime.core import tabular
from laptime.core.tabular import Record

ListFormat = Annotated[
    Literal["table", "json", "markdown"], typer.Option(help="`markdown` suits a pull request.")
]


def print_table(names: tabular.Row, rows: Iterable[tabular.Row]) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    tabular.write_table(names, rows, sys.stdout, width)


def print_section(title: str, rows: list[Record]) -> None:
    """A titled table, or nothing if there are no rows."""
    if rows:
        print(f"\n{title}")
        print_table(list(rows[0]), (list(row.values()) for row in rows))


def print_list(
    rows: list[Record], readable: Callable[[Record], Record], format: str, empty: str = ""
) -> None:
    """JSON gets the rows as they are; people get them through `readable`."""
    shown = rows if format == "json" else list(map(readable, rows))
    names, values = list(shown[0]) if shown else [], [list(row.values()) for row in shown]
    if format == "json":
        tabular.write_json(names, values, sys.stdout)
    elif not rows:
        sys.stdout.write(empty and f"{empty}\n")
    elif format == "markdown":
        tabular.write_markdown(names, values, sys.stdout)
    else:
        print_table(names, values)


def without_empty_columns(rows: list[Record]) -> list[Record]:
    filled = {name for row in rows for name, text in row.items() if text}
    return [{name: text for name, text in row.items() if name in filled} for row in rows]
