"""Finds the failures of a report that belong to none of its cases."""

from dataclasses import dataclass

from laptime.core.text import shown
from laptime.formats.parsing.notes import Notes
from laptime.formats.stated_labels import whole_number
from laptime.formats.tests.report import messages


@dataclass(slots=True)
class _Suite:
    name: str
    line: int
    stated: int
    """The failures and errors that it counts."""
    found_before: int


class Accounts:
    """Holds what each suite counts against what it holds. Too low a count hides nothing."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._open: list[_Suite] = []
        self._found = 0

    def open_suite(self, attributes: dict[str, str], line: int) -> None:
        counts = (attributes.get(name, "").strip() for name in ("failures", "errors"))
        stated = sum(filter(None, map(whole_number, counts)))
        self._open.append(_Suite(attributes.get("name", ""), line, stated, self._found))

    def count_failure(self) -> None:
        self._found += 1

    def add_stray_failure(self, line: int, message: str) -> None:
        self._found += 1
        self._notes.stray_failure(f"line {line}", messages.outside_any_test(message))

    def close_suite(self) -> None:
        suite = self._open.pop()
        if (unexplained := suite.stated - (self._found - suite.found_before)) > 0:
            # The suites around it count the same ones.
            self._found += unexplained
            subject = f"the suite {shown(suite.name)}" if suite.name else "the report"
            cause = messages.that_no_test_has(subject, unexplained)
            self._notes.stray_failure(f"line {suite.line}", cause)
