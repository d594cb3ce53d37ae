"""Rows as text: an aligned table, Markdown, CSV or JSON."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any, TextIO

Row = Sequence[Any]
Record = dict[str, Any]
"""A row with its columns' names."""

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_NARROWEST_COLUMN = 24


def write_table(names: Row, rows: Iterable[Row], out: TextIO, width: int | None = None) -> None:
    """With `width`, long text is folded onto further lines. Nothing is ever left out."""
    # Most commands print no table, and need not wait for these.
    from rich.console import Console
    from rich.rule import Rule
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, show_header=False, pad_edge=False)
    texts = []
    for column in zip(names, *rows, strict=True):
        texts.append([Text(_readable(value)) for value in column])
        table.add_column(
            justify="right" if any(map(_is_number, column)) else "left",
            overflow="fold",
            min_width=min(_NARROWEST_COLUMN, max(text.cell_len for text in texts[-1])),
        )
    header, *body = zip(*texts, strict=True)
    for row in (header, [Rule(characters="-")] * len(header), *body):
        table.add_row(*row)
    console = Console(width=width or sys.maxsize, force_terminal=False, force_jupyter=False)
    lines = "".join(segment.text for segment in console.render(table)).split("\n")[:-1]
    out.writelines(f"{line.rstrip()}\n" for line in lines)


def write_markdown(names: Row, rows: Iterable[Row], out: TextIO) -> None:
    for row in (names, ["---"] * len(names), *rows):
        cells = (as_markdown(value).replace("|", "\\|") for value in row)
        out.write(f"| {' | '.join(cells)} |\n")


def as_markdown(value: Any) -> str:
    """Anything that could be markup, a link or a mention goes in a code span."""
    text = _readable(value)
    if not re.search(r"[_*`<>\[\]&@#~$\\|]|://|www\.", text):
        return text
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def write_csv(names: Row, rows: Iterable[Row], out: TextIO) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def cell(value: Any) -> Any:
        if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
            return f"'{value}"
        if isinstance(value, list | dict | bool):
            return json.dumps(_jsonable(value), ensure_ascii=False)
        return value

    # Before Python 3.13, a carriage return is quoted only if the line terminator holds one.
    writer = csv.writer(_UnixLines(out), lineterminator="\r\n")
    writer.writerow(map(cell, names))
    writer.writerows(map(cell, row) for row in rows)


@dataclass(frozen=True)
class _UnixLines:
    """Takes one CSV row at a time, and ends it with a line feed alone."""

    out: TextIO

    def write(self, row: str) -> int:
        return self.out.write(row.removesuffix("\r\n") + "\n")


def write_json(names: Row, rows: Iterable[Row], out: TextIO) -> None:
    """An array of objects, one to a line."""
    keys = [f"{name}_{i}" if name in names[:i] else name for i, name in enumerate(names)]
    out.write("[")
    for index, row in enumerate(rows):
        record = dict(zip(keys, map(_jsonable, row), strict=True))
        out.write(("," if index else "") + "\n" + json.dumps(record, ensure_ascii=False))
    out.write("\n]\n")


def shorten(text: str, size: int) -> str:
    """Kernel names differ at both ends, so the middle goes."""
    if len(text) <= size:
        return text
    tail = (size - 1) // 3
    return f"{text[: size - 1 - tail]}…{text[len(text) - tail :]}"


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _readable(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, list):
        return ", ".join(map(_readable, value))
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def _jsonable(value: Any) -> Any:
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _jsonable(item) for key, item in value.items()}
    if isinstance(value, date):
        return value.isoformat()
    return value if value is None or isinstance(value, int | str) else str(value)
