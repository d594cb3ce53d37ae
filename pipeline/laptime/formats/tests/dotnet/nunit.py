"""NUnit's XML, of versions 2 and 3. Pester and Unity write it too.

A test's file is its class.
"""

from laptime.core.errors import BadInput
from laptime.core.schemas import TEST_CASES
from laptime.formats.format import Contents, Format
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.elements import Element, read_elements
from laptime.formats.stated_labels import whole_number
from laptime.formats.tests.dotnet import names
from laptime.formats.tests.report import outcomes
from laptime.formats.tests.report.collector import Case, Collector, Said
from laptime.formats.tests.report.suites import seconds_in

_ROOTS = ("test-run", "test-results", "test-suite")


class _Reader:
    def __init__(self, document: Document) -> None:
        self.cases = Collector(document, "nunit")
        self._failing: set[int] = set()
        """The `id` of each open element that holds a failure."""

    def case(self, element: Element) -> None:
        name, full_name = element.get("name"), element.get("fullname")
        if full_name.endswith(f".{name}"):
            test_class = full_name.removesuffix(f".{name}")
        elif not (test_class := element.get("classname")):
            test_class, name = names.split(full_name or name)
        said = Said(
            element.text("failure", "message") or element.text("reason", "message"),
            element.text("failure", "stack-trace"),
            element.text("output"),
        )
        file, before = (
            names.file_of(element.get("classname") or test_class),
            self.cases.failure_count,
        )
        outcome, seconds = _outcome(element), _time(element)
        self.cases.add(Case(file, test_class, name, outcome, seconds, said, line=element.line))
        if self.cases.failure_count > before:
            self._blame_outer(element)

    def suite(self, element: Element) -> None:
        is_explained = id(element) in self._failing
        self._failing.discard(id(element))
        has_failed = outcomes.meaning(_outcome(element)) in outcomes.FAILURES
        if has_failed and (element.get("site") == "TearDown" or not is_explained):
            message = element.text("failure", "message") or element.text("reason", "message")
            self.cases.add_stray_failure(f"line {element.line}", message)
            self._blame_outer(element)
        self.cases.add_start(element.get("start-time"), element.line)
        if element.parent and element.parent.tag in ("", "test-results"):
            self.cases.add_wall_time(seconds_in(_time(element)))

    def run(self, element: Element) -> None:
        day = element.get("date") or element.get("run-date")
        clock = element.get("time" if element.tag == "test-results" else "start-time")
        self.cases.add_start(f"{day} {clock}".strip() if day else clock, element.line)
        self.cases.add_wall_time(seconds_in(element.get("duration")))
        if not self._failing:
            counts = (whole_number(element.get(name)) for name in ("failed", "failures", "errors"))
            if stated := sum(filter(None, counts)):
                self.cases.check_failure_count(f"line {element.line}", stated)
            elif outcomes.meaning(element.get("result")) in outcomes.FAILURES:
                self.cases.add_stray_failure(f"line {element.line}", element.get("label"))

    def _blame_outer(self, element: Element) -> None:
        outer = element.parent
        while outer:
            if outer.tag in _ROOTS:
                self._failing.add(id(outer))
            outer = outer.parent


def _outcome(element: Element) -> str:
    """Before 2.5 there were only two flags."""
    if result := element.get("result"):
        # Version 3 began by calling such a test skipped, though it fails the run.
        return "error" if (result, element.get("label")) == ("Skipped", "Invalid") else result
    if element.get("executed").lower() == "false":
        return "skipped"
    return element.get("success") or ("passed" if element.tag == "test-suite" else "")


def _time(element: Element) -> str:
    """Version 2 writes it in the machine's locale, and never groups its digits."""
    return (element.get("duration") or element.get("time")).replace(",", ".")


def read(document: Document) -> Contents:
    if document.xml_root not in _ROOTS:
        raise BadInput("its outermost element is neither <test-run> nor <test-results>")
    reader = _Reader(document)
    runs = dict.fromkeys(("test-run", "test-results"), reader.run)
    read_elements(document, {"test-case": reader.case, "test-suite": reader.suite, **runs})
    return reader.cases.contents()


def recognises(document: Document) -> bool:
    marks = ("testcasecount=", "not-run=", "nunit-version=", "<test-case ")
    # Allure's first format has these elements too, in a namespace of its own.
    is_allure = "urn:model.allure" in document.head[:1000]
    return document.xml_root in _ROOTS and not is_allure and any(x in document.head for x in marks)


FORMAT = Format("nunit", TEST_CASES, recognises, read, version=3, twin_rank=4)
