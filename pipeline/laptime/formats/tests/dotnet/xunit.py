"""xUnit.net's XML, of versions 1 to 3.

A test's file is its class.
"""

from laptime.core.errors import BadInput
from laptime.core.schemas import TEST_CASES
from laptime.formats.format import Contents, Format
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.elements import Element, read_elements
from laptime.formats.stated_labels import whole_number
from laptime.formats.tests.dotnet import names
from laptime.formats.tests.report.collector import Case, Collector, Said
from laptime.formats.tests.report.suites import seconds_in

_ROOTS = ("assemblies", "assembly")


def read(document: Document) -> Contents:
    if document.xml_root not in _ROOTS:
        raise BadInput("its outermost element is not <assemblies>")
    cases, stated_failures = Collector(document), []

    def test(element: Element) -> None:
        test_class = element.get("type") or names.split(element.get("name"))[0]
        name = names.within(test_class, element.get("name") or element.get("method"))
        message, trace = (element.text("failure", part) for part in ("message", "stack-trace"))
        said = Said(message, trace, element.text("output"))
        outcome, seconds = element.get("result"), element.get("time").replace(",", ".")
        file = names.file_of(test_class)
        cases.add(Case(file, test_class, name, outcome, seconds, said, line=element.line))

    def assembly(element: Element) -> None:
        started = f"{element.get('run-date')} {element.get('run-time')}".strip()
        cases.add_start(element.get("start-rtf") or started, element.line)
        cases.add_wall_time(seconds_in(element.get("time")))
        stated_failures.append(whole_number(element.get("failed")) or 0)
        for error in element.all("errors", "error"):
            cases.add_stray_failure(f"line {error.line}", error.text("failure", "message"))

    read_elements(document, {"test": test, "assembly": assembly})
    cases.check_failure_count("its assemblies", sum(stated_failures))
    return cases.contents()


def recognises(document: Document) -> bool:
    """A Windows manifest and Maven's assembly plugin have such a root too."""
    marks = ("test-framework=", "run-date=", "<collection ", "<test ")
    return document.xml_root in _ROOTS and any(mark in document.head for mark in marks)


FORMAT = Format("xunit", TEST_CASES, recognises, read, version=3, twin_rank=5)
