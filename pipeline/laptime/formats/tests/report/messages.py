"""What is kept of a failure's message, so that one error can be told from another."""

import re
from collections.abc import Sequence
from itertools import chain, islice

from laptime.core.masking import masked
from laptime.core.messages import (
    FURTHER_FAILURE,
    MESSAGE_LENGTH,
    first_line,
    gist,
    is_bare,
    signature,
)
from laptime.core.text import counted, shown

_LINES_KEPT, _LINE_LENGTH = 12, 200
# A secret that is cut short may no longer look like one, so more is masked than is kept.
_LONGEST_SECRET, _READ = 2000, 100_000
# The lines that Go and Playwright put around a test's output.
_FRAMING = re.compile(r"=== (RUN|PAUSE|CONT|NAME)|--- (FAIL|PASS|SKIP): |(\S+ › )?\S+:\d+:\d+ › ")  # noqa: RUF001
# What follows the cause: Go's stacks, and Playwright's code, stack and log of calls.
_AFTERMATH = re.compile(r"^goroutine \d+ \[|^[ >]+\d+ \||^ +at \S*/|^ *Call log:", re.MULTILINE)
# Java puts a failed cleanup in the test's trace, and NUnit and MSTest in its message.
_CLEANUP = re.compile(r"\n[ \t]*(?:Suppressed: |(?=TearDown : |TestCleanup method ))(.+)")
# Playwright puts each of a try's errors after the stack of the one before.
_PLAYWRIGHTS_STACK = re.compile(r"^ +at \S.*\n *\n(?= *\S)(?! +at \S)", re.MULTILINE)
_PLAYWRIGHTS_RETRY = re.compile(r"^ +Retry #\d.*", re.MULTILINE)
_PLAYWRIGHTS_FILES = re.compile(r"^ +(?:attachment #\d|Error Context: )", re.MULTILINE)

Failure = tuple[str, str]
"""Its message as the report states it, and its trace."""


def kept_message(
    runner: str, failure: Failure, others: Sequence[Failure] = (), retries: Sequence[Failure] = ()
) -> str | None:
    """`others` are of the same try, and `retries` of later ones, which failed too.

    They all count, or a known failure would hide any new error that follows it.
    """
    first, *later = _tries(runner, failure)
    errors = first + [_own_message(*other) for other in others[:_LINES_KEPT]]
    later += (each for retry in retries[:_LINES_KEPT] for each in _tries(runner, retry))
    for error in chain.from_iterable(later):
        if signature(error) not in map(signature, errors):
            errors.append(error)
    own = _own_message(*failure) if runner == "playwright" else first[0]
    return own + "".join(map(as_further, errors[1 : _LINES_KEPT + 1])) or None


def _tries(runner: str, failure: Failure) -> list[list[str]]:
    """The errors that one failure tells of. Only Playwright's may hold several tries."""
    stated, trace = failure
    if runner == "playwright" and trace.strip():
        return list(map(_playwrights_errors, _PLAYWRIGHTS_RETRY.split(trace)[:_LINES_KEPT]))
    return [[_own_message(*failure), *dict.fromkeys(_CLEANUP.findall(f"{stated}\n{trace}"))]]


def _playwrights_errors(one_try: str) -> list[str]:
    text = _PLAYWRIGHTS_FILES.split(one_try, maxsplit=1)[0]
    errors = ("\n".join(_lines_of(error)) for error in _PLAYWRIGHTS_STACK.split(text))
    return list(filter(None, islice(errors, _LINES_KEPT))) or [""]


def as_further(message: str) -> str:
    """What goes at the end of a case's message, for another failure that it had."""
    said = " ".join(gist(_start(message, MESSAGE_LENGTH)).split())
    return f"\n{FURTHER_FAILURE}{said[:_LINE_LENGTH]}"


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
