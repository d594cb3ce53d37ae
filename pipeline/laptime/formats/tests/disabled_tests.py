"""A list of disabled tests. PyTorch's JSON maps a test to `[issue, link, platforms]`."""

from typing import Any

from laptime.core.errors import BadInput
from laptime.core.schemas import DISABLED_TESTS
from laptime.core.text import shown
from laptime.formats.format import Contents, Format
from laptime.formats.parsing.document import Document
from laptime.formats.parsing.values import expect
from laptime.formats.tests import plain_lists
from laptime.formats.tests.test_names import names_a_test, split_test_key


def recognises(document: Document) -> bool:
    if document.is_blank:
        return plain_lists.named_kind(document) == "disabled"
    if not document.is_json:
        return plain_lists.kind_of(document) == "disabled"
    is_entry = [
        isinstance(value, list) for key, value in document.json_object.items() if names_a_test(key)
    ]
    return any(is_entry) and 2 * sum(is_entry) >= len(is_entry)


def read(document: Document) -> Contents:
    if document.is_blank or not document.is_json:
        rows = plain_lists.entries(document)
    else:
        rows = []
        for key, entry in expect(document.json, dict, "top level").items():
            with document.notes.row(place := f"key {shown(key, 160)}"):
                rows.append(_row(key, entry, place))
    return Contents({DISABLED_TESTS: DISABLED_TESTS.frame(rows)}, may_be_empty=True)


def _row(key: str, entry: Any, place: str) -> dict[str, Any]:
    # PyTorch's test runner keeps a copy without the issues.
    if len(expect(entry, list, place)) == 2 and isinstance(entry[1], list):
        entry = ["", *entry]
    if len(entry) != 3:
        raise BadInput(f"expected [issue, link, platforms], found {shown(entry)}", place)
    issue, link, platforms = entry
    return {
        **split_test_key(key, place),
        "issue_number": str(issue) if type(issue) is int else expect(issue, str, place) or None,
        "issue_url": expect(link, str, place) or None,
        "platforms": [expect(platform, str, place) for platform in expect(platforms, list, place)],
    }


FORMAT = Format("disabled-tests", DISABLED_TESTS, recognises, read)
