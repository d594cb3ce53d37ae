"""What `go test -bench` prints, among whatever else was printed."""

import re

from laptime.core.errors import BadInput
from laptime.core.schemas import KERNEL_TIMINGS, LINE
from laptime.core.tabular import Record
from laptime.core.text import shown
from laptime.formats.format import Contents, Format
from laptime.formats.kernels import metrics
from laptime.formats.kernels.results import BenchmarkRows
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.values import number

_NAME = r"Benchmark(?![a-z])\S*"
_RECOGNISED = re.compile(
    rf"^({_NAME}\s+(\d+\s+\S+ \S+/\S|panic:)|\s*--- FAIL: {_NAME}|goarch: \w+\r?\npkg: )",
    re.MULTILINE,
)
_STARTED = re.compile(rf"({_NAME})(.*)")
_RESULT = re.compile(r"\s+(\d{1,15})((?:\s+\S+\s+\S+)+)\s*")
_OUTCOME = re.compile(rf"--- (FAIL|SKIP): ({_NAME})")
_FAILED_PACKAGE = re.compile(r"FAIL\t(\S+)(?: \[(.+)\])?")
_SETTINGS = {"pkg": "suite", "cpu": "device", "commit": "commit"}


def read(document: Document) -> Contents:
    notes = document.notes
    results = BenchmarkRows("go", notes)
    settings: Record = {}
    # What a benchmark prints itself comes between its name and its result.
    waiting: tuple[int, str, str] | None = None
    # Those of the present package.
    failed: list[str] = []
    cpu_counts: set[str | None] = set()
    for line_number, whole_line in enumerate(document.lines(), start=1):
        line = whole_line.rstrip("\r\n")
        key, _, value = line.partition(": ")
        if key in _SETTINGS:
            settings[_SETTINGS[key]] = value.strip()
        where = {"suite": settings.get("suite"), "device": settings.get("device")}
        if package := _FAILED_PACKAGE.match(line):
            # A benchmark's name is printed only after its first call, and that may crash.
            if not failed:
                notes.suite_failed(package[1], f"its package ended with {package[2] or 'FAIL'}")
            failed = []
        if outcome := _OUTCOME.search(line):
            # Go adds no count of threads to the name of one that fails in its first call.
            series = _series(outcome[2])
            has_count = line.startswith(outcome[2]) or series.get("shape") in cpu_counts
            waiting, name = None, series["kernel"] if has_count else outcome[2]
            if outcome[1] == "FAIL" and not any(f"{x}/".startswith(f"{name}/") for x in failed):
                failed.append(name)
                notes.failed(name, "it failed", **where)
            continue
        if waiting and line.startswith(("panic:", "fatal error:", "signal:", "exit status")):
            failed.append(name := _series(waiting[1])["kernel"])
            said = waiting[2].strip() if "panic:" in waiting[2] else line
            notes.failed(name, f"it crashed ({shown(said)})", **where)
            waiting = None
        if started := _STARTED.match(line):
            _give_up(waiting, document)
            waiting, line = (line_number, started[1], started[2]), started[2]
        if waiting and (found := _RESULT.fullmatch(line)) and "/" in found[2]:
            if whole_line == whole_line.rstrip("\r\n") and not line.endswith(("/op", "/s")):
                break
            benchmark = {**settings, **_series(waiting[1]), LINE: line_number}
            cpu_counts.add(benchmark.get("shape"))
            with notes.row(place := f"line {line_number}", line_number):
                _add(results, benchmark, int(found[1]), found[2].split(), place)
            waiting = None
    if waiting and waiting[2].strip() and waiting[0] == line_number and whole_line[-1] != "\n":
        raise BadInput("the result is cut short. Is the file truncated?", f"line {line_number}")
    _give_up(waiting, document)
    return results.contents(is_whole=False)


def _give_up(waiting: tuple[int, str, str] | None, document: Document) -> None:
    """With `-v`, a name also stands alone on a line before its benchmark starts."""
    if waiting and waiting[2]:
        line, name, rest = waiting
        document.notes.odd(f"line {line}", f"{name} has {shown(rest.strip())} for a result", line)


def _series(name: str) -> Record:
    """A name ends with the number of threads, unless that is one."""
    found = re.fullmatch(r"(.+)-(\d+)", name)
    return {"kernel": found[1], "shape": f"cpu={found[2]}"} if found else {"kernel": name}


def _add(
    results: BenchmarkRows, benchmark: Record, calls: int, words: list[str], place: str
) -> None:
    values = {unit: number(text, place) for text, unit in zip(words[::2], words[1::2], strict=True)}
    for unit, value in values.items():
        if unit.endswith("/op") and (size := metrics.microseconds_per_call(unit)):
            results.add_time(benchmark, value * size, calls=calls)
        else:
            results.add_metric(benchmark, unit, value, unit)


FORMAT = Format(
    "go-benchmark", KERNEL_TIMINGS, lambda d: _RECOGNISED.search(d.head), read, version=2
)
