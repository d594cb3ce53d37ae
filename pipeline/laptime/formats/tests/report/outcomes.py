"""What runners' words for an outcome mean."""

import re
from typing import Literal

from laptime.core.text import shown

Outcome = Literal["passed", "failed", "error", "skipped"]
FAILURES = ("failed", "error")

_WORDS: dict[Outcome, str] = {
    "passed": "passed pass ok success successful succeeded run executed completed done finished "
    "enabled true flaky warning xpass xpassed passedbutrunaborted",
    "failed": "failed fail failure timeout timedout panicked false",
    "error": "error errored broken crashed aborted interrupted cancelled canceled disconnected "
    "inprogress notrunnable invalid",
    "skipped": "skipped skip ignored ignore disabled pending todo notrun notexecuted untested "
    "suppressed excluded explicit inconclusive xfail xfailed",
}
MEANINGS = {word: outcome for outcome, words in _WORDS.items() for word in words.split()}
NOT_A_LETTER = "[^a-z]"


def meaning(word: str) -> Outcome | None:
    return MEANINGS.get(re.sub(NOT_A_LETTER, "", word.lower()))


def unknown(word: str) -> str:
    """Such a case is kept as an error, since nothing shows that it passed."""
    return f"its outcome is {shown(word)}, which laptime does not know"
