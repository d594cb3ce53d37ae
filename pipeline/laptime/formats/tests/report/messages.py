"""What is kept of a failure's message, so that one error can be told from another."""

import re
from collections.abc import Sequence

from laptime.core.masking import masked
from laptime.core.messages import FURTHER_FAILURE, MESSAGE_LENGTH, first_line, is_bare
from laptime.core.text import counted, shown

_LINES_KEPT, _LINE_LENGTH = 12, 200
# A secret that is cut short may no longer look like one, so more is masked than is kept.
_LONGEST_SECRET, _READ = 2000, 100_000
# The lines that Go and Playwright put around a test's output.
_FRAMING = re.compile(r"=== (RUN|PAUSE|CONT|NAME)|--- (FAIL|PASS|SKIP): |(\S+ › )?\S+:\d+:\d+ › ")  # noqa: RUF001
# What follows the cause: Go's stacks, and Playwright's code, stack and log of calls.
_AFTERMATH = re.compile(r"^goroutine \d+ \[|^ +(>? *\d+ \||at \S*/)|^ *Call log:", re.MULTILINE)


def needs_text(stated: str) -> bool:
    """Jest and others state no message, and gotestsum's is always `Failed`."""
    return not stated or is_bare(stated)


def kept_message(stated: str, text: str, further: Sequence[str]) -> str | None:
    """`further` has the messages of the case's other failures."""
    if stated and text.strip():
        # Such a text is a log, and the cause is at its end.
        log = masked(_AFTERMATH.split(text, maxsplit=1)[0][-_READ:])
        said = map(str.strip, log.splitlines())
        lines = [line[:_LINE_LENGTH] for line in said if line and not _FRAMING.match(line)]
        lines = [_start(stated, _LINE_LENGTH), *lines[-_LINES_KEPT:]]
    else:
        lines = [_start(stated or text.strip(), MESSAGE_LENGTH)]
    lines += (FURTHER_FAILURE + first_line(_start(x, _LINE_LENGTH)) for x in further[:_LINES_KEPT])
    return "\n".join(lines) or None


def outside_any_test(said: str) -> str:
    text = first_line(_start(said.strip(), MESSAGE_LENGTH))
    return "a failure lies outside any test" + (f" ({shown(text, _LINE_LENGTH)})" if text else "")


def that_no_test_has(subject: str, failure_count: int) -> str:
    return f"{subject} counts {counted(failure_count, 'failure')} that no test has"


def _start(text: str, length: int) -> str:
    return masked(text[: length + _LONGEST_SECRET])[:length]
