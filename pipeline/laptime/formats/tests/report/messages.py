"""What is kept of a failure's message, so that one error can be told from another."""

import re
from collections.abc import Sequence

from laptime.core.masking import masked
from laptime.core.messages import FURTHER_FAILURE, MESSAGE_LENGTH, first_line, gist, is_bare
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
_PLAYWRIGHTS_END = re.compile(r"^ +(?:Retry #\d|attachment #\d|Error Context: )", re.MULTILINE)


def kept_message(
    stated: str, trace: str, runner: str, others: Sequence[tuple[str, str]] = ()
) -> str | None:
    """`others` has the message and trace of each of the case's other failures.

    They all count, or a test that is broken on main would hide any new error that follows its own.
    """
    further = [_own_message(*other) for other in others[:_LINES_KEPT]]
    further += dict.fromkeys(_CLEANUP.findall(f"{stated[:_READ]}\n{trace[:_READ]}"))
    if runner == "playwright":
        first_try = _PLAYWRIGHTS_END.split(trace[:_READ], maxsplit=1)[0]
        errors = _PLAYWRIGHTS_STACK.split(first_try)[1:]
        further += (_before_aftermath(error).strip() for error in errors if error.strip())
    return _own_message(stated, trace) + "".join(map(as_further, further[:_LINES_KEPT])) or None


def as_further(message: str) -> str:
    """What goes at the end of a case's message, for another failure that it had."""
    said = " ".join(gist(_start(message, MESSAGE_LENGTH)).split())
    return f"\n{FURTHER_FAILURE}{said[:_LINE_LENGTH]}"


def _own_message(stated: str, trace: str) -> str:
    """Jest and others state no message, and gotestsum's is always `Failed`."""
    if not (is_bare(stated) and trace.strip()):
        return _start(stated or trace.strip(), MESSAGE_LENGTH)
    # Such a trace is a log, and the cause is at its end.
    said = map(str.strip, masked(_before_aftermath(trace)[-_READ:]).splitlines())
    lines = [line[:_LINE_LENGTH] for line in said if line and not _FRAMING.match(line)]
    return "\n".join([_start(stated, _LINE_LENGTH), *lines[-_LINES_KEPT:]])


def _before_aftermath(trace: str) -> str:
    return _AFTERMATH.split(trace, maxsplit=1)[0]


def outside_any_test(said: str) -> str:
    text = first_line(_start(said.strip(), MESSAGE_LENGTH))
    return "a failure lies outside any test" + (f" ({shown(text, _LINE_LENGTH)})" if text else "")


def that_no_test_has(subject: str, failure_count: int) -> str:
    return f"{subject} counts {counted(failure_count, 'failure')} that no test has"


def _start(text: str, length: int) -> str:
    return masked(text[: length + _LONGEST_SECRET])[:length]
