"""Finds a table's header and delimiter, and gives its columns the names that `--map` asks for."""

import csv
import io
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, pairwise

from laptime.formats.parsing.document import Document

_DELIMITERS = ",;\t|"
_SEARCH_LINES = 2000
NUMBER = re.compile(r"[\d.,eE+ -]*\d\s*")


def normalise(header: str) -> str:
    """`Mean (µs)`, `mean_us` and ` MEAN-US` are all `meanus`."""
    return re.sub(r"[^a-z0-9%]", "", re.sub("[µμ]", "u", header.casefold()))


@dataclass(frozen=True)
class Header:
    delimiter: str
    line: int
    cells: list[str]

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        """The columns that have each normalised name."""
        found = defaultdict(list)
        for index, cell in enumerate(self.cells):
            found[normalise(cell)].append(index)
        return dict(found)

    @cached_property
    def names(self) -> set[str]:
        return {normalise(cell) for cell in self.cells if not cell[:1].isdigit()}

    def position_of(self, column: str) -> int | None:
        """Of a column as a user names it. Only a name in Latin letters may be spelled loosely."""
        exact = [i for i, cell in enumerate(self.cells) if cell.strip() == column.strip()]
        loose = self.positions.get(normalise(column), []) if normalise(column) else []
        return next(iter(exact or loose), None)

    def mapped(self, pairs: tuple[tuple[str, str], ...]) -> dict[str, list[int]] | None:
        """The columns of each field in `--map`, or None if this header lacks one of them.

        A constant stands beyond the last column.
        """
        found = defaultdict(list)
        for number, (field, column) in enumerate(pairs):
            position = len(self.cells) + number if column[0] == "=" else self.position_of(column)
            if position is None:
                return None
            found[normalise(field)].append(position)
        return dict(found)


def possible_headers(document: Document) -> list[Header]:
    if document.is_json or document.head.lstrip().startswith("<"):
        return []
    return _early_lines(document.head)


def is_mapped(document: Document) -> bool:
    """Whether the file is a table with all the columns that `--map` names."""
    pairs = document.labels.map
    return bool(pairs and any(header.mapped(pairs) for header in possible_headers(document)))


def likely_header(document: Document) -> tuple[Header, Header] | None:
    """Of a table in no known format, with its first row."""
    early = possible_headers(document)
    line_count = len({line.line for line in early if any(line.cells)})
    # A comma is tried last, since under another delimiter it may be the decimal mark.
    for delimiter in reversed(_DELIMITERS):
        lines = [line for line in early if line.delimiter == delimiter and any(line.cells)]
        for header, row in pairwise(lines):
            width = len(header.cells)
            is_named = sum(bool(cell.strip()) for cell in header.cells) >= max(width - 1, 2)
            has_number = any(NUMBER.fullmatch(cell) for cell in row.cells)
            if is_named and has_number and len(row.cells) == width:
                # Prose and code have commas too, but not as many on most of their lines.
                alike = sum(len(line.cells) == width for line in lines)
                if 2 * alike > line_count:
                    return header, row
                break
    return None


@lru_cache(maxsize=1)
def _early_lines(head: str) -> list[Header]:
    """Each under each delimiter. Every table format asks, so it is worked out once."""
    found = []
    for number, line in enumerate(islice(io.StringIO(head, newline=""), _SEARCH_LINES), start=1):
        for delimiter in sorted((d for d in _DELIMITERS if d in line), key=line.count)[::-1] or ",":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            found.append(Header(delimiter, number, cells))
    return found
