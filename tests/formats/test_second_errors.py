"""A failed test's other errors are in its message, so that the first cannot hide them.

`second_errors/` has what real runners wrote for tests that fail, and whose cleanup then does too.
"""

from pathlib import Path

import pytest

from laptime.core.messages import FURTHER_FAILURE, signature
from laptime.formats.parsing.parts import ROWS_IN_PART
from tests.support import frame, junit, run_pytest

WRITTEN = Path(__file__).with_name("second_errors")
CLEANUP = "Error: cleanup red"
SOFT = (
    'Error: expect(received).toBe(expected) // Object.is equality Expected: "main" Received: "red"'
)
FAILS_TWICE = """
import pytest

@pytest.fixture(scope="session", autouse=True)
def server():
    yield
    raise OSError("cleanup red")

def test_fine(): pass
def test_last(): raise KeyError("old")
"""


def further(report):
    messages = frame(report)["message"]
    return [message and message.split(f"\n{FURTHER_FAILURE}")[1:] for message in messages]


@pytest.mark.parametrize(
    ("report", "errors"),
    [
        ("jest.xml", [[CLEANUP], [CLEANUP]]),
        ("vitest.xml", [["cleanup red"], ["cleanup red"]]),
        ("playwright.xml", [[CLEANUP], [CLEANUP], [SOFT, CLEANUP]]),
        ("playwright.json", [[CLEANUP], [CLEANUP], [SOFT, CLEANUP]]),
        ("playwright_no_stack.xml", [[CLEANUP]] * 5),
        ("playwright_no_stack.json", [[CLEANUP]] * 5),
        ("surefire.xml", [["java.lang.IllegalStateException: cleanup red"]]),
    ],
)
def test_each_runners_second_error_is_kept(report, errors):
    assert further(WRITTEN / report) == errors


def test_pytests_failed_teardown_is_kept(tmp_path):
    (tmp_path / "test_a.py").write_text(FAILS_TWICE)
    run_pytest(tmp_path, "--junitxml", "report.xml")
    teardown = 'failed on teardown with "OSError: cleanup red"'
    assert further(tmp_path / "report.xml") == [None, [teardown]]


def test_a_teardown_finds_its_test_in_a_large_report():
    others = [("test_a", f"test_{number}", 0) for number in range(ROWS_IN_PART + 1)]
    first, second = '<failure message="old"/>', '<error message="failed on teardown"/>'
    report = junit(*others, ("test_b", "test_x", 1, first), ("test_b", "test_x", 1, second))
    assert further(report) == [None] * len(others) + [["failed on teardown"]]


@pytest.mark.parametrize("line", ["TearDown : Exception : red", "TestCleanup method C.Clean threw"])
def test_a_cleanup_that_is_added_to_the_message_is_kept(line):
    failure = f'<failure message="old&#10;  but was 2&#10;{line}"/>'
    assert further(junit(("C", "x", 1, failure), suite="C")) == [[line]]


@pytest.mark.parametrize(
    ("again", "errors"), [("no reply in 7 s", []), ("wrong total", ["wrong total"])]
)
def test_a_later_try_counts_if_it_fails_in_another_way(again, errors):
    tries = '<failure message="no reply in 5 s"/>' + f'<rerunFailure message="{again}"/>' * 2
    assert further(junit(("C", "x", 1, tries), suite="C")) == [errors]

    stack = "\n\n        at /ci/a.spec.js:2:25\n\n"
    text = (
        f"  a.spec.js:2:1 \u203a x\n\n    no reply in 5 s{stack}    Retry #1\n\n    {again}{stack}"
    )
    report = (WRITTEN / "playwright.xml").read_text().partition("<testcase")[0]
    report += f'<testcase name="x" classname="a.spec.js"><failure message="no">{text}</failure>'
    assert further(f"{report}</testcase></testsuite></testsuites>") == [errors]


def signature_of(*errors):
    failures = "".join(f'<failure message="{error}"/>' for error in errors)
    (message,) = frame(junit(("C", "x", 1, failures), suite="C"))["message"]
    assert len(message) < 4000
    return signature(message)


@pytest.mark.parametrize(
    "known",
    [["old"] * 13, ["old"] * 500, ["a very long line " * 50], ["old", "a very long line " * 50]],
    ids=["13 errors", "500 errors", "a long first error", "a long second error"],
)
def test_no_known_errors_hide_a_new_one(known):
    assert signature_of(*known) != signature_of(*known, "wrong total")
    assert signature_of(*known, "no reply") != signature_of(*known, "wrong total")
    assert signature_of(*known, "no reply in 5 s") == signature_of(*known, "no reply in 70 s")


@pytest.mark.parametrize("start", ["a long story " * 20, "w" * 300])
def test_a_second_error_counts_to_its_end(start):
    assert signature_of("old", f"{start} no reply") != signature_of("old", f"{start} wrong total")


@pytest.mark.parametrize("repeats", [10, 15, 20, 100])
def test_numbers_do_not_move_the_cut_of_a_second_error(repeats):
    one, other = (f"no reply in {number} s, " * repeats for number in (5, 70))
    assert signature_of("old", one) == signature_of("old", other)


def test_a_second_error_with_no_message_counts_to_the_end_of_its_log():
    def signature_with(cause):
        log = ("a long line " * 10 + "\n") * 11 + cause
        failures = f'<failure message="old"/><failure message="Failed">{log}</failure>'
        return signature(frame(junit(("C", "x", 1, failures), suite="C"))["message"].item())

    assert signature_with("no reply") != signature_with("wrong total")


def test_playwrights_heading_is_no_error():
    report = (WRITTEN / "playwright_no_stack.xml").read_text()
    headed = report.replace("[  a.spec.js:", "[  [Mobile Chrome] \u203a my a.spec.js:")
    assert headed != report
    assert further(headed) == further(report)
