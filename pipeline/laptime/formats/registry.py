"""The formats that laptime reads. A new format is one module and one line in `FORMATS`."""

from laptime.core.errors import BadInput, LaptimeError, UnknownFormat
from laptime.core.text import shown
from laptime.formats import map_advice
from laptime.formats.format import Format
from laptime.formats.kernels import (
    action_benchmark,
    asv,
    bencher,
    go_benchmark,
    google_benchmark,
    hyperfine,
    kernel_csv,
    kernel_table,
    liger,
    metric_csv,
    ncu,
    nsys,
    nvbench,
    nvprof,
    pytest_benchmark,
    rocprof,
    torch_trace,
    torchbench,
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
    disabled_tests,
    junit,
    slow_tests,
    test_csv,
    test_durations,
    test_times,
)

# The first format to recognise a file reads it, so the more particular ones come first.
FORMATS = {
    format.name: format
    for format in (
        junit.FORMAT,
        torch_trace.FORMAT,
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
        slow_tests.FORMAT,
        disabled_tests.FORMAT,
        test_durations.FORMAT,
        test_times.FORMAT,
        test_csv.FORMAT,
    )
}
_MAPPED = (metric_csv.FORMAT, kernel_csv.FORMAT, test_csv.FORMAT)


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise LaptimeError(f"There is no format {shown(name)}. Choose from {', '.join(FORMATS)}.")
    return FORMATS[name]


def detect(document: Document) -> Format:
    if not document.head.strip() and document.name.removesuffix(".gz").endswith((".json", ".xml")):
        raise BadInput("the file is empty. Was it truncated?")
    if document.labels.format:
        return format_named(document.labels.format)
    for format in _MAPPED if is_mapped(document) else FORMATS.values():
        if format.recognises(document):
            return format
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
        f"with --format ({', '.join(FORMATS)})."
    )
