"""What is kept of a failure's message, so that one error can be told from another."""

import re
from collections.abc import Sequence

from laptime.core.messages import FURTHER_FAILURE, MESSAGE_LENGTH, first_line, is_bare

_LINES_KEPT, _LINE_LENGTH = 12, 200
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
        said = map(str.strip, _AFTERMATH.split(text, maxsplit=1)[0].splitlines())
        lines = [line[:_LINE_LENGTH] for line in said if line and not _FRAMING.match(line)]
        lines = [stated[:_LINE_LENGTH], *lines[-_LINES_KEPT:]]
    else:
        lines = [(stated or text.strip())[:MESSAGE_LENGTH]]
    lines += (FURTHER_FAILURE + first_line(other)[:_LINE_LENGTH] for other in further[:_LINES_KEPT])
    return "\n".join(lines) or None
