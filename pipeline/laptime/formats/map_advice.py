"""What to say of a table that needs `--map`."""

import re
import shlex

from laptime.core.text import shown
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.headers import NUMBER, Header, likely_header, normalise
from laptime.formats.parsing.units import time_unit_in

_TIME_WORDS = re.compile(
    "mean|avg|average|median|time|latency|duration|elapsed|wall", re.IGNORECASE
)
_COLUMNS_SHOWN = 30


def advice(document: Document) -> str | None:
    """For a table in no known format: its columns, and how to name them."""
    if not (found := likely_header(document)):
        return None
    header, row = found
    titles = [cell.strip() for cell in header.cells if cell.strip()]
    columns = ", ".join(map(shown, titles[:_COLUMNS_SHOWN]))
    if len(titles) > _COLUMNS_SHOWN:
        columns += ", ..."
    if missing := [c for _, c in document.labels.map or () if header.position_of(c) is None]:
        return f"--map names the column {shown(missing[0])}, but its columns are {columns}."
    command = shlex.join(["laptime", "ingest", document.name, *_guessed_options(header, row)])
    return (
        f"this table is of no format that laptime knows. Its columns are {columns}. Say which "
        f"holds the names and which the times, as in: {command}"
    )


def _guessed_options(header: Header, row: Header) -> list[str]:
    cells = {t.strip(): cell for t, cell in zip(header.cells, row.cells, strict=True) if t.strip()}
    numeric = [title for title, cell in cells.items() if NUMBER.fullmatch(cell)]
    name = max(
        cells, key=lambda t: (t not in numeric, bool(re.search("name|kernel|^op|test", t.lower())))
    )
    time = max(
        (title for title in cells if title != name),
        key=lambda t: (t in numeric, bool(time_unit_in(t)), bool(_TIME_WORDS.search(t))),
        default="COLUMN",
    )
    fields = ("test_name", "duration_s") if "test" in normalise(name) else ("kernel", "mean_us")
    options = ["--map", f"{fields[0]}={name}", "--map", f"{fields[1]}={time}"]
    return options if time_unit_in(time) else [*options, "--unit", "UNIT"]
