"""What `go test -json` writes: an event on each line, among lines that the compiler printed."""

import re
from collections.abc import Iterator

from pydantic import BaseModel

from laptime.formats.parsing.document import Document, parse_json
from laptime.formats.parsing.values import parse_as

_EVENT = re.compile(r'^\{.{0,300}?"Action": ?"(start|run|output|build-output|pass|fail)"', re.M)
_OF_A_TEST = re.compile(r'"Test": ?"(?!Benchmark)')
# With `-v`, a result is printed in two pieces.
_OF_A_BENCHMARK = re.compile(r'"Output": ?"Benchmark')


class Event(BaseModel):
    Action: str
    Time: str | None = None
    Package: str = ""
    ImportPath: str = ""
    Test: str = ""
    Output: str = ""
    Elapsed: float | None = None


def are_events(document: Document) -> bool:
    return not document.xml_root and _EVENT.search(document.head) is not None


def are_of_benchmarks(document: Document) -> bool:
    """Whether they have benchmarks, and no tests."""
    head = document.head
    return (
        are_events(document) and bool(_OF_A_BENCHMARK.search(head)) and not _OF_A_TEST.search(head)
    )


def events(document: Document) -> Iterator[tuple[int, Event]]:
    """Each with its line. Any other line is given as output of no package."""
    for number, line in enumerate(document.lines(), start=1):
        if line.startswith('{"'):
            stored, event = parse_json(line, line=number), None
            with document.notes.row(f"line {number}", number):
                event = parse_as(Event, stored, f"line {number}")
            if event:
                yield number, event
        elif line.strip():
            yield number, Event(Action="output", Output=line)
