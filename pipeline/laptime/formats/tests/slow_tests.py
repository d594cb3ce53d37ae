"""A list of slow tests. PyTorch's JSON maps `name (module.Class)` to seconds."""

from laptime.core.schemas import SLOW_TESTS
from laptime.formats.format import Contents, Format
from laptime.formats.parsing.document import Document
from laptime.formats.tests import plain_lists
from laptime.formats.tests.name_patterns import UNITTEST_KEY
from laptime.formats.tests.test_names import names_a_test, timed_tests


def recognises(document: Document) -> bool:
    is_named_slow = plain_lists.named_kind(document) == "slow"
    if document.is_blank:
        return is_named_slow
    if not document.is_json:
        return plain_lists.kind_of(document) == "slow"
    return any(
        names_a_test(key) if is_named_slow else UNITTEST_KEY.fullmatch(key) and "::" not in key
        for key, value in document.json_object.items()
        if not isinstance(value, list | dict)
    )


def read(document: Document) -> Contents:
    if document.is_blank or not document.is_json:
        rows = plain_lists.entries(document)
    else:
        rows = timed_tests(document.json, document.notes)
    return Contents({SLOW_TESTS: SLOW_TESTS.frame(rows)}, may_be_empty=True)


FORMAT = Format("slow-tests", SLOW_TESTS, recognises, read)
