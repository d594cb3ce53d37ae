"""The rows of a delimited table. A stray quote or a row of the wrong width harms only its line."""

import csv
import re
import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from laptime.core.errors import BadInput
from laptime.core.text import shown
from laptime.formats.parsing import totals
from laptime.formats.parsing.document import Document

# C++ kernel names outgrow the csv module's default limit. The file's size is limited instead.
csv.field_size_limit(sys.maxsize)
# A quote that is still open after this many lines is a stray one.
_MOST_LINES_IN_ROW = 10_000


@dataclass(frozen=True)
class TableLayout:
    delimiter: str
    header_line: int
    headers: list[str]
    fewest_cells: int | None = None
    """For a format that leaves out a row's trailing empty cells. Elsewhere that is damage."""
    other_table: re.Pattern[str] | None = None
    """The title of a table that is not ours. Rows are passed over until our header returns."""

    @property
    def is_page(self) -> bool:
        """Whether it was saved from a code host's web page, which numbers each row."""
        return self.headers[0].strip() == "1"


def rows_of(document: Document, layout: TableLayout) -> Iterator[tuple[int, list[str]]]:
    """Each row below the header with its line, and with as many cells as the header."""
    headers, width = layout.headers, len(layout.headers)
    is_page = layout.is_page
    named = max(i for i, header in enumerate(headers) if header.strip()) + 1
    fewest = 0 if is_page else layout.fewest_cells or named
    is_ours, count = True, 0
    for line, row, is_unended in _records(document, layout, range(fewest, width + 1)):
        if row == headers:
            is_ours = True
            continue
        if row is None:
            fault = "a quote is not closed, or text follows it" if is_ours else None
        elif not is_ours or not "".join(row).strip():
            continue
        elif layout.other_table and layout.other_table.match(row[0]):
            is_ours = False
            continue
        elif is_page and not (row[0].isdigit() and len(row) > 1):
            continue  # The page's furniture.
        elif row[0].startswith(("#", "==", "```")) and not "".join(row[max(width - 1, 1) :]):
            continue  # A comment, or a profiler's own message.
        elif len(row) > width and "".join(row[width:]).strip():
            hint = f"Quote values that hold {shown(layout.delimiter)}."
            fault = f"{len(row)} cells, but the header has {width}. {hint}"
        elif len(row) < fewest and not totals.is_label(row[0]):
            fault = f"{len(row)} cells, but the header has {width}"
        else:
            count += 1
            yield line, row if len(row) == width else (row + [""] * width)[:width]
            continue
        if fault and is_unended and len(row or ()) < width:
            raise BadInput(f"{fault}. Is the file truncated?", f"line {line}")
        if fault:
            count += 1
            document.notes.odd(f"line {line}", fault, line)
    document.notes.row_count = count


def _records(
    document: Document, layout: TableLayout, widths: range
) -> Iterator[tuple[int, list[str] | None, bool]]:
    """Each record's line, its cells unless it is badly quoted, and whether the file ends in it."""
    lines = islice(document.lines(), layout.header_line, None)
    put_back = deque[str]()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while len(taken) < _MOST_LINES_IN_ROW:
            if (line := put_back.popleft() if put_back else next(lines, None)) is None:
                return
            taken.append(line)
            yield line

    def new_reader() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=layout.delimiter, strict=True, skipinitialspace=True)

    number, reader = layout.header_line + 1, new_reader()
    while True:
        taken.clear()
        try:
            row: list[str] | None = next(reader)
        except StopIteration:
            return
        except csv.Error:
            row = None
        if row is None or (len(taken) > 1 and len(row) not in widths):
            put_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            row, reader = None, new_reader()
        yield number, row, taken[-1][-1] not in "\r\n"
        number += len(taken)
