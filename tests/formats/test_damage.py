"""Whatever happens to a file, a reader returns valid rows or a clear refusal."""

import json
import random

import pytest

from laptime.core.errors import BadInput
from laptime.core.labels import Labels
from laptime.formats import reading, registry
from laptime.formats.parsing.document import Document
from tests.formats.examples import ALL, DOCUMENTS
from tests.support import as_bytes, day, read

JUNK = [b"", b'"', b",", b"\n", b"\0", b"\xff", b"-", b"NaN", b"1e999", b"9" * 30, b"\\ud800", b"["]
VALUES = [None, True, -1, 10**30, 10**400, float("nan"), "", "x", "\ud800", [], [1], {}, {"a": 1}]


def read_or_refuse(contents, format):
    """As intake does it, but an error that no reader foresaw fails the test."""
    readings = []
    for content in contents:
        try:
            document = Document("file", as_bytes(content), Labels(format=format))
            readings.append(reading.read_unvalidated(document, registry.detect(document), day(0)))
        except BadInput as error:
            assert str(error)
    assert reading.are_valid(readings)


def test_every_format_has_an_example_that_is_detected():
    assert {name for name, _ in ALL} == registry.FORMATS.keys()
    assert [read(text).format for _, text in ALL] == [name for name, _ in ALL]


@pytest.mark.parametrize(("format", "text"), ALL, ids=[name for name, _ in ALL])
@pytest.mark.parametrize("is_named", [False, True])
def test_damaged_bytes(format, text, is_named):
    content, chance = text.encode(), random.Random(is_named)

    def damaged():
        start = chance.randint(0, len(content))
        end = start + chance.choice([0, 1, 2, 7, len(content)])
        return content[:start] + chance.choice(JUNK) + content[end:]

    read_or_refuse([damaged() for _ in range(60)], format if is_named else None)


def with_one_value_replaced(node, new):
    yield new
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            for child in with_one_value_replaced(node[key], new):
                copy = node.copy()
                copy[key] = child
                yield copy


@pytest.mark.parametrize("format", [name for name, text in DOCUMENTS.items() if text[:2] == "{\n"])
def test_any_json_value_of_the_wrong_kind(format):
    document = json.loads(DOCUMENTS[format])
    changes = (changed for value in VALUES for changed in with_one_value_replaced(document, value))
    read_or_refuse(map(json.dumps, changes), None)
