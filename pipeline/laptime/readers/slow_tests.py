"""PyTorch's `slow-tests.json`: `name (module.Class)` to seconds."""

from laptime.errors import shown
from laptime.parsing import Document
from laptime.parsing.values import expect, number
from laptime.readers.format import Contents, Format
from laptime.readers.test_names import UNITTEST_KEY, split_test_key
from laptime.schemas import SLOW_TESTS


def recognises(document: Document) -> bool:
    return any(
        UNITTEST_KEY.fullmatch(key) and "::" not in key and not isinstance(value, list | dict)
        for key, value in document.json_object.items()
    )


def read(document: Document) -> Contents:
    rows = []
    for key, seconds in expect(document.json, dict, "top level").items():
        place = f"key {shown(key, 160)}"
        rows.append({**split_test_key(key, place), "duration_s": number(seconds, place)})
    return Contents({SLOW_TESTS: SLOW_TESTS.frame(rows)})


FORMAT = Format("slow-tests", SLOW_TESTS, recognises, read)
