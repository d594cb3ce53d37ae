"""Rows as text: an aligned table, Markdown, CSV or JSON."""

import csv
import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any, TextIO

Row = Sequence[Any]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_NARROWEST_COLUMN = 24
_GAP = 2


def write_table(names: Row, rows: Iterable[Row], out: TextIO, width: int | None = None) -> None:
    """With `width`, the widest text columns lose their middles until the table fits."""
    # Most commands print no table, and need not wait for this.
    from rich.cells import cell_len

    def fitted(text: str, size: int) -> str:
        """A wide character takes two cells, so fewer of those fit."""
        shorter = (shorten(text, length) for length in range(size, 0, -1))
        return text if cell_len(text) <= size else next(s for s in shorter if cell_len(s) <= size)

    columns = list(zip(names, *rows, strict=True))
    texts = [list(map(_readable, column)) for column in columns]
    widths = [max(1, *map(cell_len, column)) for column in texts]
    while width and sum(widths) + _GAP * len(widths) > width and max(widths) > _NARROWEST_COLUMN:
        widths[widths.index(max(widths))] -= 1

    def padded(text: str, size: int, is_numeric: bool) -> str:
        text = fitted(text, size)
        spaces = " " * (size - cell_len(text))
        return spaces + text if is_numeric else text + spaces

    # Rich's own `Table` would take longer over a long list than all the rest of a command.
    cells = []
    for column, (name, *values), size in zip(columns, texts, widths, strict=True):
        is_numeric = any(map(_is_number, column))
        cells.append([padded(text, size, is_numeric) for text in (name, "-" * size, *values)])
    for line in zip(*cells, strict=True):
        out.write((" " * _GAP).join(line).rstrip() + "\n")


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
