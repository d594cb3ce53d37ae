"""A delimited table as typed columns. A faulty cell is null, and its row is noted as odd."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Any

import polars as pl

from laptime.core.errors import Ambiguous, BadInput
from laptime.core.labels import DateOrder, DecimalMark
from laptime.core.schemas import LINE
from laptime.core.text import shown
from laptime.formats.parsing import dates, numbers, totals
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.headers import is_mapped, normalise, possible_headers
from laptime.formats.parsing.parts import ROWS_IN_PART, FrameParts
from laptime.formats.parsing.records import TableLayout, rows_of

_BLANKS = ("", "-", "\u2013", "\u2014", "n/a", "#n/a", "na", "null", "none", "failed")
_FLAGS = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "x", "skip"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0", "0.0"), False),
}
_CELLS_IN_PART = 500_000


@dataclass(frozen=True)
class Sheet:
    document: Document
    layout: TableLayout
    positions: dict[str, list[int]]
    """The columns that have each normalised name, after `--map`."""
    mapped: frozenset[str] = frozenset()
    """The names that `--map` has given."""
    named_by: tuple[str, ...] = ()
    """The column that names each row's kernel or test, in its spellings."""
    lost_lines: set[int] = field(default_factory=set)
    """The lines of rows to leave out, whose faulty cell would get a default if it were null."""
    _used: set[int] = field(default_factory=set)
    _settled: dict[object, Any] = field(default_factory=dict)
    _whole: "Sheet | None" = None
    _part: FrameParts | None = None

    @property
    def header_place(self) -> str:
        return f"line {self.layout.header_line}"

    def find(self, *names: str) -> str | None:
        """The first of these normalised names that is a column. Those in `--map` come first."""
        found = [name for name in names if name in self.positions]
        return min(found, key=lambda name: name not in self.mapped, default=None)

    def require(self, *columns: str) -> None:
        if missing := [column for column in columns if normalise(column) not in self.positions]:
            raise BadInput(f"no column {' or '.join(missing)}", self.header_place)

    def title(self, name: str) -> str:
        """A column's header, as the file spells it."""
        return self._titles[self.positions[name][0]].strip()

    def by_position(self) -> "Sheet":
        """The same cells, with each column under its number."""
        positions = {str(at): [at] for at in range(len(self._titles))}
        return replace(self, positions=positions, mapped=frozenset(), _part=self._cells)

    def header(self, name: str) -> str:
        return shown(self.title(name))

    def parts(self) -> Iterator["Sheet"]:
        """For a format whose rows stand alone. Decimal mark and date order are the whole file's."""
        for part in self._cells:
            yield replace(self, _whole=self, _part=FrameParts([part]))

    def only(self, where: pl.Series) -> "Sheet":
        return replace(self, _whole=self, _part=FrameParts([self._cells.whole().filter(where)]))

    def unused(self) -> list[str]:
        """The names of the columns that nothing has read, and that are not empty."""
        return [
            name
            for name, positions in self.positions.items()
            if self._used.isdisjoint(positions)
            and self.title(name)
            and not (self.layout.is_page and positions == [0])
            and any(cells.ne("").any() for cells in self._in_parts(name))
        ]

    def warn_of_unused(self, remedy: str = "") -> None:
        if unused := self.unused():
            columns = ", ".join(map(self.header, unused))
            subject = f"the columns {columns} are" if unused[1:] else f"the column {columns} is"
            self.document.notes.warn(f"{self.header_place}: {subject} left out.{remedy}")

    @cached_property
    def lines(self) -> pl.Series:
        return self._cells.whole(LINE)[LINE]

    def text(self, *names: str) -> pl.Series:
        """The first of the named columns that exists. Empty cells, or no such column, are null."""
        name = self.find(*names)
        if name is None:
            return pl.repeat(None, self._cells.height, dtype=pl.String, eager=True)
        positions = self.positions[name]
        if len(positions) > 1 and name not in self.mapped:
            raise BadInput(f"two columns are called {self.header(name)}", self.header_place)
        self._used.update(positions)
        cells = self._cells.whole(*dict.fromkeys(map(str, positions)))
        if len(positions) == 1:
            return cells.to_series().replace("", None)
        is_constant = range(len(self.layout.headers), len(self._titles)).__contains__
        named = (
            ("" if is_constant(at) else f"{self._titles[at].strip()}=") + pl.col(str(at))
            for at in positions
        )
        return cells.select(pl.concat_str(named, separator=" ")).to_series()

    def is_numeric(self, name: str) -> bool:
        """Whether most of what a column holds is numbers."""
        filled = sound = 0
        for cells in self._in_parts(name):
            texts = _without_blanks(cells).drop_nulls()
            filled += texts.len()
            sound += max(numbers.to_floats(texts, mark).count() for mark in numbers.MARKS)
        return 2 * sound > filled and len(self.positions[name]) == 1

    def numbers(
        self,
        names: Sequence[str],
        where: pl.Series | None = None,
        native: DecimalMark | None = None,
        units: Mapping[str, float] = {},
    ) -> dict[str, pl.Series]:
        """These columns as floats, read together because one decimal mark serves them all.

        Rows outside `where` are null. `native` is the mark that the format's producer writes.
        `units` has the microseconds in a time column's unit. Its cells may state their own.
        """
        texts = {name: _without_blanks(self.text(name), where) for name in names}
        scales = {}
        for name in units:
            if (stated := numbers.stated_units(texts[name])).null_count() < len(stated):
                texts[name] = texts[name].str.replace(numbers.WITH_UNIT, "$1")
                scales[name] = (stated / units[name]).fill_null(1)
        mark = self.document.labels.decimal or self._decimal_mark(texts, native)
        values = {name: numbers.to_floats(text, mark) for name, text in texts.items()}
        for name, value in values.items():
            self.note(value.is_null() & texts[name].is_not_null(), name, "is not a number")
        return values | {name: values[name] * scale for name, scale in scales.items()}

    def further_numbers(self, name: str, beside: Sequence[str]) -> pl.Series:
        """A column that the file is good without. `beside` helps to tell the decimal mark."""
        text = _without_blanks(self.text(name))
        mark = self.document.labels.decimal or self._shown_mark((name, *beside))
        values = numbers.to_floats(text, mark or self._likely_mark)
        if not mark:
            values = values.set(self._is_ambiguous(text).fill_null(False), None)
        for row in (~values.is_finite().fill_null(False) & text.is_not_null()).arg_true():
            self.document.notes.remark(
                self.place(self.lines[row], name),
                f"{shown(text[row])} is not plainly a number, and is left out",
            )
        return values

    def counts(self, name: str, values: pl.Series) -> pl.Series:
        counts = values.cast(pl.Int64, strict=False)
        is_faulty = counts.ne_missing(values)
        self.note(is_faulty, name, "is not a whole number")
        return counts.set(is_faulty, None)

    def choices(self, name: str, meanings: dict[str, Any], cause: str) -> pl.Series:
        """What each of a column's words means. A row with another word is lost."""
        text = self.text(name).str.to_lowercase()
        is_faulty = ~text.is_in(list(meanings))
        self.note(is_faulty, name, cause)
        self.lost_lines.update(self.lines.filter(is_faulty))
        return text.replace_strict(meanings, default=None)

    def flags(self, name: str) -> pl.Series:
        return self.choices(name, _FLAGS, "is neither yes nor no").cast(pl.Boolean)

    def moments(self, *names: str, is_needed: bool = True) -> pl.Series:
        """A row with a faulty one is lost, if it is needed."""
        text = self.text(*names)
        if (name := self.find(*names)) is None:
            return text.cast(pl.Datetime("us"))
        order = self.document.labels.date_order or self._date_order(name)
        firsts = pl.DataFrame({"text": text, LINE: self.lines}).drop_nulls()
        firsts = firsts.unique("text", keep="first", maintain_order=True)
        parsed: list[datetime | None] = []
        for value, line in firsts.rows():
            try:
                parsed.append(dates.parse_moment(value, f"line {line}", order))
            except BadInput as error:
                if isinstance(error, Ambiguous) and is_needed:
                    raise
                parsed.append(None)
        moments = text.replace_strict(
            firsts["text"], pl.Series(parsed, dtype=pl.Datetime("us")), default=None
        ).cast(pl.Datetime("us"))
        if is_needed and None in parsed:
            is_faulty = moments.is_null() & text.is_not_null()
            self.note(is_faulty, name, "is not a date. Write it as 2026-07-23.")
            self.lost_lines.update(self.lines.filter(is_faulty))
        return moments

    def run_times(self) -> pl.Series:
        """From `run_at`, or else from `date`, which may mean something else if it is no date."""
        if self.find("runat") or not self.find("date"):
            return self.moments("runat")
        moments = self.moments("date", is_needed=False)
        if moments.null_count() > self.text("date").null_count():
            self.document.notes.warn(
                f"{self.header_place}: the column {self.header('date')} has text that is no date, "
                "or needs --date-order. Those rows are dated as their file is."
            )
        return moments

    def note(self, is_faulty: pl.Series, name: str, cause: str) -> None:
        if is_faulty.any():
            texts = self.text(name).filter(is_faulty)
            for line, text in zip(self.lines.filter(is_faulty), texts, strict=True):
                self.document.notes.odd(self.place(line, name), f"{shown(text)} {cause}", line)

    def place(self, line: int, name: str) -> str:
        return f"line {line}, column {self.header(name)}"

    @cached_property
    def _cells(self) -> FrameParts:
        """Every row as trimmed text, with its line number. Columns are named by position."""
        if self._part is not None:
            return self._part
        width = len(self.layout.headers)
        size = min(ROWS_IN_PART, _CELLS_IN_PART // width + 1)
        rows = rows_of(self.document, self.layout)
        parts = FrameParts()
        while (chunk := list(islice(rows, size))) or not parts:
            columns = zip(*(row for _, row in chunk), strict=True) if chunk else [()] * width
            cells = pl.DataFrame([pl.Series(str(i), c, pl.String) for i, c in enumerate(columns)])
            text = pl.all().str.replace_all("\u00a0", " ", literal=True)
            cells = cells.select(text.str.strip_chars().str.strip_chars_end("\0"))
            cells = self._without_totals(cells, [line for line, _ in chunk])
            constants = enumerate(self._titles[width:], start=width)
            parts.add(cells.with_columns(pl.lit(text).alias(str(at)) for at, text in constants))
        return parts

    @cached_property
    def _titles(self) -> list[str]:
        """A constant of `--map` is a further column, whose title is its text."""
        pairs = self.document.labels.map or ()
        has_constants = self.document.labels.constants
        return [*self.layout.headers, *(text[1:] for _, text in pairs if has_constants)]

    def _without_totals(self, cells: pl.DataFrame, lines: list[int]) -> pl.DataFrame:
        name = self.find(*self.named_by)
        position = str(self.positions[name][0]) if name else "0"
        found = totals.find(cells, position if position in cells else "0") if name else []
        for row in found:
            self.document.notes.remark(f"line {lines[row]}", "a total row, which is left out")
        numbered = cells.hstack([pl.Series(LINE, lines, pl.Int64)])
        return numbered.filter(~pl.int_range(pl.len()).is_in(found)) if found else numbered

    def _in_parts(self, name: str) -> Iterator[pl.Series]:
        """A column of the whole file."""
        return (self._whole or self)._cells.column(str(self.positions[name][0]))

    def _date_order(self, name: str) -> DateOrder | None:
        if name not in self._settled:
            texts = (t for cells in self._in_parts(name) for t in cells.unique(maintain_order=True))
            self._settled[name] = dates.infer_order(texts)
        order: DateOrder | None = self._settled[name]
        return order

    def _shown_mark(self, names: tuple[str, ...]) -> DecimalMark | None:
        if names not in self._settled:
            columns = (c for name in names if name in self.positions for c in self._in_parts(name))
            self._settled[names] = numbers.infer_mark(columns)
        mark: DecimalMark | None = self._settled[names]
        return mark

    @property
    def _likely_mark(self) -> DecimalMark:
        """Spreadsheets write semicolons where the decimal mark is a comma."""
        return "comma" if self.layout.delimiter == ";" else "point"

    def _is_ambiguous(self, text: pl.Series) -> pl.Series:
        other_mark = "." if self._likely_mark == "comma" else ","
        return numbers.is_ambiguous(text) & text.str.contains(other_mark, literal=True)

    def _decimal_mark(self, texts: dict[str, pl.Series], native: DecimalMark | None) -> DecimalMark:
        mark = self._shown_mark(tuple(texts)) if self._whole else numbers.infer_mark(texts.values())
        if mark or native == self._likely_mark:
            return mark or self._likely_mark
        for name, text in texts.items():
            for row in self._is_ambiguous(text).arg_true().head(1):
                raise Ambiguous(
                    f"{shown(text[row])} could hold decimals or thousands. Name the decimal mark "
                    "with --decimal point or --decimal comma.",
                    self.place(self.lines[row], name),
                )
        return self._likely_mark


def _without_blanks(text: pl.Series, where: pl.Series | None = None) -> pl.Series:
    is_blank = text.str.to_lowercase().is_in(_BLANKS)
    return text.set(is_blank if where is None else is_blank | ~where, None)


def find_sheet(
    document: Document,
    is_header: Callable[[set[str]], bool],
    named_by: Sequence[str],
    other_table: re.Pattern[str] | None = None,
) -> Sheet | None:
    """The table under the first line whose normalised cells satisfy `is_header`."""
    pairs = document.labels.map if is_mapped(document) else None
    for header in possible_headers(document):
        names, positions = header.names, header.positions
        mapped = header.mapped(pairs) if pairs else {}
        if mapped:
            taken = {at for columns in mapped.values() for at in columns}
            positions = {k: v for k, v in positions.items() if taken.isdisjoint(v)} | mapped
            names = set(positions)
        if mapped is not None and is_header(names):
            layout = TableLayout(
                header.delimiter, header.line, header.cells, other_table=other_table
            )
            return Sheet(document, layout, positions, frozenset(mapped), tuple(named_by))
    return None
