"""What is kept of a failure's message, so that one error can be told from another."""

import re
from collections.abc import Sequence
from itertools import chain
from textwrap import dedent

from laptime.core.masking import masked
from laptime.core.messages import (
    FURTHER_FAILURE,
    LONGEST_READ,
    first_line,
    gist,
    is_abridged,
    is_bare,
    signature,
    standing_for,
)
from laptime.core.text import counted, shown
from laptime.formats.tests.report.playwright_errors import tries_in

_MESSAGE_LENGTH = 500
_LINES_KEPT, _LINE_LENGTH = 12, 200
_ERRORS_KEPT = 12
# The lines that Go and Playwright put around a test's output.
_FRAMING = re.compile(r"=== (RUN|PAUSE|CONT|NAME)|--- (FAIL|PASS|SKIP): |.*?:\d+:\d+ › ")  # noqa: RUF001
# What follows the cause: Go's stacks, and Playwright's code, stack and log of calls.
_AFTERMATH = re.compile(r"^goroutine \d+ \[|^[ >]+\d+ \||^ +at \S*/|^ *Call log:", re.MULTILINE)
# Java puts a failed cleanup in the test's trace, and NUnit and MSTest in its message.
_CLEANUP = re.compile(r"\n[ \t]*(?:Suppressed: |(?=TearDown : |TestCleanup method ))(.+)")
_PYTESTS_CUT = "; full report in element text]"
_PYTESTS_ERROR = re.compile(r"^E +\S.*(?:\nE(?: .*)?$)*", re.MULTILINE)

Failure = tuple[str, str]
"""Its message as the report states it, and its trace."""


def kept_message(
    runner: str, failure: Failure, others: Sequence[Failure] = (), retries: Sequence[Failure] = ()
) -> str | None:
    """`others` are of the same try, and `retries` of later ones, which failed too.

    They all count, or a known failure would hide any new error that follows it.
    """
    first, *later = _tries(runner, failure)
    errors = first + [_own_message(*other) for other in others]
    later += (each for retry in retries for each in _tries(runner, retry))
    if later:
        known = set(map(signature, errors))
        again = {signature(error): error for error in chain.from_iterable(later)}
        errors += (error for key, error in again.items() if key not in known)
    further, rest = errors[1 : _ERRORS_KEPT + 1], errors[_ERRORS_KEPT + 1 :]
    if rest:
        whole = f"\n{FURTHER_FAILURE}".join(rest)
        further.append(standing_for(whole, counted(len(rest), "more error")))
    own = _own_message(*failure) if runner == "playwright" else first[0]
    return own + "".join(map(as_further, further)) or None


def _tries(runner: str, failure: Failure) -> list[list[str]]:
    """The errors that one failure tells of. Only Playwright's may hold several tries."""
    stated, trace = failure
    if runner == "playwright" and trace.strip():
        tries = (["\n".join(_lines_of(error)) for error in each] for each in tries_in(trace))
        return [list(filter(None, errors)) or [""] for errors in tries]
    cleanups = dict.fromkeys(_CLEANUP.findall(f"{stated}\n{trace}"))
    return [[_own_message(*failure), *map(_read, cleanups)]]


def as_further(message: str) -> str:
    """What goes at the end of a case's message, for the masked message of another failure."""
    line = " ".join(gist(message).split())
    return f"\n{FURTHER_FAILURE}{standing_for(message, line[:_LINE_LENGTH])}"


def _own_message(stated: str, trace: str) -> str:
    """Jest and others state no message, and gotestsum's is always `Failed`."""
    if not (is_bare(stated) and trace.strip()):
        whole = _read(_in_full(stated, trace) or trace.strip())
        return standing_for(whole, whole[:_MESSAGE_LENGTH])
    # Such a trace is a log, and the cause is at its end. But all of a matcher's diff counts.
    first, lines = _read(stated), _lines_of(trace)
    last = lines[-_LINES_KEPT:]
    whole = "\n".join([first, *(lines if stated.startswith("expect(") else last)])
    return standing_for(whole, "\n".join(line[:_LINE_LENGTH] for line in (first, *last)))


def _in_full(stated: str, trace: str) -> str:
    """Vitest has what differs only in its trace, and pytest the end of a long message."""
    if is_abridged(stated) and stated in first_line(trace.lstrip()):
        return stated + trace.partition(stated)[2].rstrip()
    if _PYTESTS_CUT in stated and (errors := _PYTESTS_ERROR.findall(trace)):
        error = dedent(errors[-1][1:].replace("\nE", "\n")).strip()
        # Such as `failed on setup with`.
        introduction = stated.partition(first_line(error)[:_LINE_LENGTH])[0]
        return introduction + error
    return stated


def _lines_of(log: str) -> list[str]:
    said = _read(_AFTERMATH.split(log, maxsplit=1)[0][-LONGEST_READ:])
    return [line for line in map(str.strip, said.splitlines()) if line and not _FRAMING.match(line)]


def outside_any_test(said: str) -> str:
    text = first_line(_read(said.strip()))
    return "a failure lies outside any test" + (f" ({shown(text, _LINE_LENGTH)})" if text else "")


def that_no_test_has(subject: str, failure_count: int) -> str:
    return f"{subject} counts {counted(failure_count, 'failure')} that no test has"


def _read(text: str) -> str:
    """A secret that is cut short may no longer look like one, so far more is masked than kept."""
    return masked(text[:LONGEST_READ])
