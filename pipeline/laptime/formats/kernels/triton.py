"""The CSV of Triton's `perf_report`: sizes first, then a column for each provider."""

import re
from itertools import islice, takewhile
from pathlib import PurePosixPath

import polars as pl

from laptime.core.errors import BadInput
from laptime.core.labels import Labels
from laptime.core.schemas import KERNEL_TIMINGS, LINE
from laptime.formats.format import Contents, Format
from laptime.formats.kernels import providers
from laptime.formats.parsing.dates import without_date
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.headers import NUMBER, likely_header
from laptime.formats.parsing.records import TableLayout, rows_of
from laptime.formats.parsing.sheet import Sheet
from laptime.formats.parsing.units import words_in

# It writes every number with as many decimals, also a size.
_SIZE = re.compile(r"\d+[.,]0+")
_SIX_DECIMALS = re.compile(r"\d+[.,]\d{6}|nan|inf|")
_NO_PROVIDERS = {
    *("mean", "avg", "average", "median", "min", "max", "std", "stddev", "stdev", "total", "sum"),
    *("time", "latency", "duration", "elapsed", "throughput", "bandwidth", "memory", "size"),
}
_UNITS_IN_NAMES = {"ms": "ms", "us": "us", "gbps": "GB/s", "tflops": "TFLOPS", "gflops": "GFLOPS"}
_ROWS_SEEN = 200

_Providers = dict[int, tuple[str, str]]


def _find(document: Document) -> tuple[TableLayout, _Providers] | None:
    if not (found := likely_header(document)):
        return None
    header, first_row = found
    titles = [cell.strip() for cell in header.cells]
    layout = TableLayout(header.delimiter, header.line, header.cells)
    cells = [cell.strip() for cell in first_row.cells]
    is_its_own = document.labels.format == FORMAT.name

    split = list(map(providers.split_title, titles))
    measure = split[-1][1]
    count = len(list(takewhile(lambda parts: parts[0] and parts[1] == measure, split[::-1])))
    is_titled = titles[-1].endswith(")") and (providers.is_measure(measure) or count > 1)
    if is_titled and (first := len(titles) - count) > 0:
        names = {at: split[at] for at in range(first, len(titles))}
        is_marked = NUMBER.fullmatch(cells[0]) or all(map(_SIX_DECIMALS.fullmatch, cells[first:]))
    else:
        # In older versions a header names only its provider.
        first = _size_count(document, layout)
        names = {at: (titles[at], "") for at in range(first, len(titles))}
        decimals = {len(re.split("[.,]", cell)[-1]) for cell in cells[first:] if cell}
        sizes = filter(_SIZE.fullmatch, cells[:first])
        is_alike = any(decimals == {len(re.split("[.,]", size)[1])} for size in sizes)
        is_marked = is_alike and (decimals == {6} or "triton" in "".join(titles).lower())
    are_providers = not any(_NO_PROVIDERS.issuperset(words_in(name)) for name, _ in names.values())
    return (
        (layout, names)
        if first and names and (is_its_own or (is_marked and are_providers))
        else None
    )


def _size_count(document: Document, layout: TableLayout) -> int:
    """The first columns that hold only whole numbers or text. The last column is never one."""
    unseen = Document(document.name, document.head.rpartition("\n")[0].encode() + b"\n", Labels())
    rows = [row for _, row in islice(rows_of(unseen, layout), _ROWS_SEEN)]

    def is_size(at: int) -> bool:
        cells = [row[at].strip() for row in rows]
        return all(
            x and (x.isdigit() or _SIZE.fullmatch(x) or not NUMBER.fullmatch(x)) for x in cells
        )

    return len(list(takewhile(is_size, range(len(layout.headers) - 1))))


def read(document: Document) -> Contents:
    if not (found := _find(document)):
        raise BadInput("it has no columns of sizes followed by columns of providers")
    layout, names = found
    positions = {str(at): [at] for at in range(len(layout.headers))}
    sheet = Sheet(document, layout, positions, named_by=("0",))
    # Only the name of the file, which is the plot's, says which kernel it is of.
    stem = re.sub(r"(\.(csv|tsv|txt))?(\.gz)?$", "", PurePosixPath(document.name).name, flags=re.I)
    kernel = document.labels.constants.get("kernel") or without_date(stem)
    in_name = [word for word in words_in(stem.lower()) if word in _UNITS_IN_NAMES]
    unsaid = providers.stated_measure(sheet) or "".join(_UNITS_IN_NAMES[x] for x in in_name[-1:])

    sizes = [
        f"{sheet.title(name)}="
        + sheet.text(name).str.replace(r"^(-?\d+)[.,]0+$", "$1").fill_null("")
        for name in map(str, range(min(names)))
    ]
    series = pl.DataFrame({LINE: sheet.lines}).with_columns(
        kernel=pl.lit(kernel), method=pl.lit("triton"), shape=pl.concat_str(sizes, separator=" ")
    )
    measured = {at: (name, measure or unsaid) for at, (name, measure) in names.items()}
    return providers.read_providers(sheet, series, measured)


FORMAT = Format("triton", KERNEL_TIMINGS, _find, read)
