"""What is kept of a failure's message, so that one error can be told from another."""

import re
from collections.abc import Sequence
from itertools import chain

from laptime.core.masking import masked
from laptime.core.messages import (
    FURTHER_FAILURE,
    MESSAGE_LENGTH,
    fingerprint,
    first_line,
    gist,
    is_bare,
    signature,
)
from laptime.core.text import counted, shown
from laptime.formats.tests.report.playwright_errors import tries_in

_LINES_KEPT, _LINE_LENGTH = 12, 200
# Of further errors. A fingerprint stands for the rest.
_ERRORS_KEPT, _WORDS_KEPT = 12, 30
# A secret that is cut short may no longer look like one, so more is masked than is kept.
_LONGEST_SECRET, _READ = 2000, 100_000
# The lines that Go and Playwright put around a test's output.
_FRAMING = re.compile(r"=== (RUN|PAUSE|CONT|NAME)|--- (FAIL|PASS|SKIP): |.*?:\d+:\d+ › ")  # noqa: RUF001
# What follows the cause: Go's stacks, and Playwright's code, stack and log of calls.
_AFTERMATH = re.compile(r"^goroutine \d+ \[|^[ >]+\d+ \||^ +at \S*/|^ *Call log:", re.MULTILINE)
# Java puts a failed cleanup in the test's trace, and NUnit and MSTest in its message.
_CLEANUP = re.compile(r"\n[ \t]*(?:Suppressed: |(?=TearDown : |TestCleanup method ))(.+)")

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
        further.append(f"{counted(len(rest), 'more error')} {fingerprint(rest)}")
    return _own_message(*failure) + "".join(map(as_further, further)) or None


def _tries(runner: str, failure: Failure) -> list[list[str]]:
    """The errors that one failure tells of. Only Playwright's may hold several tries."""
    stated, trace = failure
    if runner == "playwright" and trace.strip():
        tries = (["\n".join(_lines_of(error)) for error in each] for each in tries_in(trace))
        return [list(filter(None, errors)) or [""] for errors in tries]
    cleanups = dict.fromkeys(_CLEANUP.findall(f"{stated}\n{trace}"))
    return [[_own_message(*failure), *(_start(line, MESSAGE_LENGTH) for line in cleanups)]]


def as_further(message: str) -> str:
    """What goes at the end of a case's message, for the kept message of another failure."""
    words = gist(message).split()
    # By words, since the length of a number would move any other cut.
    if len(words) > _WORDS_KEPT or len(first_line(message)) == MESSAGE_LENGTH:
        words = [*words[:-1][:_WORDS_KEPT], "...", fingerprint([message])]
    return f"\n{FURTHER_FAILURE}{' '.join(words)}"


def _own_message(stated: str, trace: str) -> str:
    """Jest and others state no message, and gotestsum's is always `Failed`."""
    if not (is_bare(stated) and trace.strip()):
        return _start(stated or trace.strip(), MESSAGE_LENGTH)
    # Such a trace is a log, and the cause is at its end.
    return "\n".join([_start(stated, _LINE_LENGTH), *_lines_of(trace)[-_LINES_KEPT:]])


def _lines_of(log: str) -> list[str]:
    said = map(str.strip, masked(_AFTERMATH.split(log, maxsplit=1)[0][-_READ:]).splitlines())
    return [line[:_LINE_LENGTH] for line in said if line and not _FRAMING.match(line)]


def outside_any_test(said: str) -> str:
    text = first_line(_start(said.strip(), MESSAGE_LENGTH))
    return "a failure lies outside any test" + (f" ({shown(text, _LINE_LENGTH)})" if text else "")


def that_no_test_has(subject: str, failure_count: int) -> str:
    return f"{subject} counts {counted(failure_count, 'failure')} that no test has"


def _start(text: str, length: int) -> str:
    return masked(text[: length + _LONGEST_SECRET])[:length]
