"""What to say of a table that needs `--map`."""

import re
import shlex

from laptime.core.text import shown
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.headers import NUMBER, Header, likely_header, possible_headers
from laptime.formats.parsing.units import is_rate_or_size, time_unit_in, words_in

_NAMES = {"name", "kernel", "op", "operator", "benchmark", "test", "function", "model"}
_AVERAGES = {"mean", "avg", "average", "median"}
_COLUMNS_SHOWN = 30


def advice(document: Document) -> str | None:
    """For a table in no known format: its columns, and how to name them."""
    if not (found := likely_header(document)):
        return None
    header, _ = found
    titles = [cell.strip() for cell in header.cells if cell.strip()]
    columns = ", ".join(map(shown, titles[:_COLUMNS_SHOWN]))
    if len(titles) > _COLUMNS_SHOWN:
        columns += ", ..."
    named = [column for _, column in document.labels.map or () if not column.startswith("=")]
    if missing := [column for column in named if header.position_of(column) is None]:
        return f"--map names the column {shown(missing[0])}, but its columns are {columns}."
    start = f"this table is of no format that laptime knows. Its columns are {columns}. Say which"
    if pairs := _sure_pairs(_columns(document, header)):
        options = [word for pair in pairs for word in ("--map", "=".join(pair))]
        command = shlex.join(["laptime", "ingest", document.name, *options])
        return f"{start} holds what, as in: {command}"
    return (
        f"{start} holds what, with --map FIELD=COLUMN: the field kernel or test_name for the "
        "names, shape for sizes, mean_us or duration_s for a time, and value for any other number."
    )


def _columns(document: Document, header: Header) -> dict[str, list[str]]:
    """The first cells of each, by its title."""
    rows = [
        line.cells
        for line in possible_headers(document)
        if line.line > header.line and line.delimiter == header.delimiter
        if len(line.cells) == len(header.cells) and any(line.cells)
    ]
    titles = enumerate(cell.strip() for cell in header.cells)
    return {title: [row[at].strip() for row in rows] for at, title in titles if title}


def _sure_pairs(columns: dict[str, list[str]]) -> list[tuple[str, str]]:
    """Nothing, unless the headers leave one choice, and the rows are then told apart."""
    numeric = [title for title, cells in columns.items() if NUMBER.fullmatch(cells[0])]
    texts = [title for title in columns if title not in numeric]
    names = [title for title in texts if _NAMES & set(words_in(title))] or texts
    times = [title for title in numeric if time_unit_in(title)]
    values = [title for title in times if _AVERAGES & set(words_in(title))] or times
    values = values or [title for title in numeric if is_rate_or_size(title)]
    if len(names) != 1 or len(values) != 1:
        return []
    [name], [value] = names, values
    if "test" in words_in(name):
        return [("test_name", name), ("duration_s", value)] if times else []
    before = list(columns)[: list(columns).index(value)]
    sizes = [x for x in before if x != name and all(re.fullmatch(r"\w+", y) for y in columns[x])]
    for shape in ([], sizes):
        keys = list(zip(*(columns[title] for title in (name, *shape)), strict=True))
        if len(set(keys)) == len(keys):
            field = "mean_us" if times else "value"
            return [("kernel", name), (field, value), *(("shape", title) for title in shape)]
    return []
