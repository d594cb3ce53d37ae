"""The formats that laptime reads. A new format is one module and one line in `FORMATS`."""

from contextlib import suppress
from functools import cache

from laptime.core import progress
from laptime.core.errors import BadInput, LaptimeError, UnknownFormat, UnreadFormat
from laptime.core.labels import Labels
from laptime.core.masking import masked
from laptime.core.schemas import KERNEL_TIMINGS, TEST_CASES
from laptime.core.text import shown
from laptime.formats import installed_rows, map_advice, unread
from laptime.formats.format import Format
from laptime.formats.installed import installed_readers
from laptime.formats.kernels import (
    action_benchmark,
    asv,
    bencher,
    benchmarkdotnet,
    criterion,
    go_benchmark,
    google_benchmark,
    hyperfine,
    jmh,
    kernel_csv,
    kernel_table,
    liger,
    metric_csv,
    ncu,
    nsys,
    nvbench,
    nvprof,
    pytest_benchmark,
    pytorch_v3,
    rocprof,
    torch_trace,
    torchbench,
    triton,
    vllm,
)
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.headers import is_mapped
from laptime.formats.sweeps import (
    flaggems,
    flaggems_stdout,
    flaggems_sweep,
    inventory,
    sweep,
    sweep_summary,
)
from laptime.formats.tests import (
    ctrf,
    disabled_tests,
    go_test,
    junit,
    playwright,
    slow_tests,
    test_csv,
    test_durations,
    test_times,
)
from laptime.formats.tests.dotnet import nunit, trx, xunit

# The first format to recognise a file reads it, so the more particular ones come first.
FORMATS = {
    format.name: format
    for format in (
        trx.FORMAT,
        nunit.FORMAT,
        xunit.FORMAT,
        junit.FORMAT,
        go_test.FORMAT,
        pytorch_v3.FORMAT,
        vllm.FORMAT,
        jmh.FORMAT,
        torch_trace.FORMAT,
        playwright.FORMAT,
        ctrf.FORMAT,
        benchmarkdotnet.FORMAT,
        sweep.FORMAT,
        flaggems_sweep.FORMAT,
        flaggems.RECORD,
        flaggems.LOG,
        flaggems_stdout.FORMAT,
        sweep_summary.FORMAT,
        nvbench.FORMAT,
        pytest_benchmark.FORMAT,
        google_benchmark.FORMAT,
        asv.FORMAT,
        hyperfine.FORMAT,
        action_benchmark.FORMAT,
        bencher.FORMAT,
        inventory.FORMAT,
        kernel_table.FORMAT,
        metric_csv.FORMAT,
        kernel_csv.FORMAT,
        ncu.FORMAT,
        nsys.FORMAT,
        nvprof.FORMAT,
        rocprof.STATISTICS,
        rocprof.TRACE,
        torchbench.FORMAT,
        liger.FORMAT,
        go_benchmark.FORMAT,
        criterion.FORMAT,
        slow_tests.FORMAT,
        disabled_tests.FORMAT,
        test_durations.FORMAT,
        test_times.FORMAT,
        test_csv.FORMAT,
        triton.FORMAT,
    )
}
_MAPPED = (metric_csv.FORMAT, kernel_csv.FORMAT, test_csv.FORMAT)


@cache
def _installed() -> tuple[dict[str, Format], dict[str, str]]:
    """Other packages' formats, and a sentence on each that cannot be used, both by name."""
    formats, faults = {}, {}
    for found in installed_readers():
        if found.name in FORMATS:
            fault = "laptime has a format of that name"
        elif not found.reader:
            fault = str(found.fault)
        elif found.reader.table not in installed_rows.TABLES:
            fault = f"its table must be one of {', '.join(installed_rows.TABLES)}"
        else:
            formats[found.name] = installed_rows.as_format(found.name, found.package, found.reader)
            continue
        faults[found.name] = f"The format {found.name} of {found.package} is not used: {fault}."
        progress.log.warning("Warning: %s", masked(faults[found.name]))
    return formats, faults


def all_formats() -> dict[str, Format]:
    return FORMATS | _installed()[0]


def format_named(name: str) -> Format:
    if name not in (formats := all_formats()):
        unknown = (
            f"There is no format {shown(name)}. Install the package that adds it, or choose from "
            f"{', '.join(formats)}."
        )
        raise LaptimeError(masked(_installed()[1].get(name, unknown)))
    return formats[name]


def detect(document: Document) -> Format:
    """laptime's own formats come first, so that no package can take their files."""
    if not document.head.strip() and document.name.removesuffix(".gz").endswith((".json", ".xml")):
        raise BadInput("the file is empty. Was it truncated?")
    if document.labels.format:
        return format_named(document.labels.format)
    try:
        return _own_format(document)
    except BadInput as error:
        # Not only `UnknownFormat`: what is bad JSON to our readers may be another's format.
        formats, faults = _installed()
        remarks = list(faults.values())
        for format in formats.values():
            try:
                if format.recognises(document):
                    return format
            except BadInput as fault:
                remarks.append(f"Also, {fault}.")
        if not remarks:
            raise
        cause = " ".join([f"{error.cause.removesuffix('.')}.", *remarks])
        raise type(error)(cause, error.place) from error


def _format_of_first_line(document: Document) -> Format | None:
    """Results that were appended to one file must not be passed over as a log is."""
    line = document.head.lstrip().partition("\n")[0]
    first = Document(document.name, line.encode(), Labels())
    results = (x for x in FORMATS.values() if x.table in (TEST_CASES, KERNEL_TIMINGS))
    with suppress(BadInput):
        return next((format for format in results if format.recognises(first)), None)
    return None


def _own_format(document: Document) -> Format:
    labels = document.labels
    names_columns = len(labels.map or ()) > len(labels.constants) and is_mapped(document)
    for format in _MAPPED if names_columns else FORMATS.values():
        if (format.takes_json_lines or not document.is_json_lines) and format.recognises(document):
            return format
    if document.is_json_lines and (first := _format_of_first_line(document)):
        raise BadInput(f"it holds several {first.name} reports. Save each as a file.", "line 2")
    if not names_columns and (advice := unread.advice(document)):
        raise UnreadFormat(advice)
    if document.is_blank:
        raise UnknownFormat(
            "the file is empty. If it is a skip list with no entries, say so with "
            "--format disabled-tests or --format slow-tests."
        )
    if advice := map_advice.advice(document):
        # Among other files, a table that `--map` was meant for must not be passed over.
        raise BadInput(advice) if document.labels.map else UnknownFormat(advice)
    raise UnknownFormat(
        "this is no format that laptime knows. To see what one of them misses here, name it "
        f"with --format ({', '.join(all_formats())})."
    )
