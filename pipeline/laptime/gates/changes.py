"""The words for how a result stands against an earlier one, and what keeps it from being judged."""

import math
from collections.abc import Collection

from laptime.core.text import counted
from laptime.gates.ledger import Verdict
from laptime.gates.run.results import Result
from laptime.gates.run.series import Series
from laptime.gates.run.tests import Test

# A file that lacks tests or has a failure, and took less than this share of its time, stopped
# early.
STOPPED_EARLY_SHARE = 0.9
_TESTS_NAMED = 3


def change_verdict(series: Series, result: Result, direction: int) -> Verdict:
    """`direction` is 1 for a clear rise, -1 for a clear fall, and otherwise 0."""
    if not direction:
        return "unchanged"
    is_worse = (direction > 0) == (result.better == "lower")
    if series.kind == "metric":
        return "worse" if is_worse else "better"
    return "slower" if is_worse else "faster"


def qualified(
    verdict: Verdict,
    result: Result,
    level: float,
    earlier_count: int | None = None,
    forgiven: Collection[Test] = (),
) -> tuple[Verdict, str | None]:
    """A value's verdict and the reason, once all else that the run says is taken into account.

    For a test file, `earlier_count` tests ran before, and the `forgiven` ones failed before too.
    """
    if result.fault:
        return result.fault, result.reason
    new_failures = [test for test in result.failed_tests if test not in forgiven]
    if new_failures and verdict != "slower":
        return "failed", failed_tests(new_failures)
    doubt = _doubt(result, level, earlier_count)
    if verdict in ("slower", "worse"):
        return verdict, failed_tests(new_failures) if new_failures else doubt
    return ("not judged" if doubt else verdict), doubt


def failed_tests(tests: Collection[Test]) -> str:
    names = [test.test_name for test in tests]
    more = ", ..." if names[_TESTS_NAMED:] else ""
    return f"{counted(len(names), 'test')} failed: {', '.join(names[:_TESTS_NAMED])}{more}"


def relative_change(value: float | None, level: float | None) -> float:
    if value is None or level is None or value == level:
        return 0
    return abs((value - level) / level) if level else math.inf


def _doubt(result: Result, level: float, earlier_count: int | None) -> str | None:
    if result.is_outdated:
        return f"only an earlier run measured it, {result.run.label}"
    if result.value is not None and result.value < STOPPED_EARLY_SHARE * level:
        if result.failed_tests:
            return f"it may have stopped early, since {failed_tests(result.failed_tests)}"
        if earlier_count and result.ran_count is not None and result.ran_count < earlier_count:
            return f"only {result.ran_count:,} of its {counted(earlier_count, 'test')} ran"
    return result.doubt
