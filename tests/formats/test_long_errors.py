"""Two large values that differ from what was expected in different ways are different errors.

`long_errors/` has what real runners wrote for the same tests, with one word of the values changed.
"""

from pathlib import Path

import pytest

from laptime.core.messages import signature
from tests.support import frame, junit, run_pytest

WRITTEN = Path(__file__).with_name("long_errors")
COMPARES = """
import os, unittest, pytest

WORD, NUMBER = os.environ["WORD"], int(os.environ["NUMBER"])
ROWS = ["a row"] * 30

def order(word, number, note):
    fields = ["carrier", "country", "currency", "customer", "depot", "discount"]
    return {**dict.fromkeys(fields, note), "state": word, "total": number}

def test_list():
    assert [*ROWS, WORD, NUMBER] == [*ROWS, "right", 1000]

def test_dict():
    assert order(WORD, NUMBER, "here") == order("right", 1000, "there")

def test_text():
    assert "\\n".join([*ROWS, WORD, f"total {NUMBER}", *ROWS]) == "\\n".join(ROWS * 2)

def test_line():
    raise ValueError(f"order {NUMBER}, " * 200 + WORD)

@pytest.fixture
def server():
    test_line()

def test_setup(server): pass

class TestOrder(unittest.TestCase):
    def test_lists(self):
        self.assertEqual(["first", *ROWS, WORD, NUMBER, *ROWS[:9]], ["other", *ROWS, *ROWS[:9]])
"""


def signatures(report):
    messages = frame(report)["message"]
    assert messages.len() and not messages.has_nulls()
    return list(map(signature, messages))


def alike(one, other):
    return {a == b for a, b in zip(one, other, strict=True)}


@pytest.mark.parametrize("runner", ["vitest", "playwright"])
def test_the_whole_diff_counts(runner):
    old, new = (signatures(WRITTEN / f"{runner}_{word}.xml") for word in ("old", "new"))
    assert alike(old, new) == {False}


def test_pytests_diff_counts_but_not_its_numbers_or_order(tmp_path):
    (tmp_path / "test_a.py").write_text(COMPARES)

    def of_run(word, number):
        variables = {"WORD": word, "NUMBER": number, "PYTHONHASHSEED": number, "CI": "1"}
        run_pytest(tmp_path, "--junitxml", "report.xml", **variables)
        return signatures(tmp_path / "report.xml")

    main = of_run("old", "1001")
    assert alike(main, of_run("old", "7")) == {True}
    assert alike(main, of_run("new", "1001")) == {False}
    assert len(set(main)) == len(main) == 6


def test_a_message_stays_as_it_is_if_its_trace_lacks_the_rest():
    message = "wrong [truncated; full report in element text]"
    report = junit(("C", "x", 1, f'<failure message="{message}">E </failure>'), suite="C")
    assert frame(report)["message"].item() == message
