"""Results, on standard output."""

import shutil
import sys
from collections.abc import Iterable

from laptime import tabular
from laptime.warehouse import Record


def print_table(names: tabular.Row, rows: Iterable[tabular.Row]) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    tabular.write_table(names, rows, sys.stdout, width)


def print_section(title: str, rows: list[Record]) -> None:
    """A titled table, or nothing if there are no rows."""
    if rows:
        print(f"\n{title}")
        print_table(list(rows[0]), (list(row.values()) for row in rows))
