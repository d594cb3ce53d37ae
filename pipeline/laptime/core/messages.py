"""Failures' messages, and whether two of them tell of the same error."""

import re
from collections.abc import Iterable
from itertools import takewhile

from laptime.core.hashing import short_hash

MESSAGE_LENGTH = 500
"""How much of a message is stored."""
FURTHER_FAILURE = "It also failed with: "
"""Begins a line at the end of a message, for each other failure of the same case."""
_WORDS_OF_A_CUT_LINE = 20
_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")

# These say that a test failed, but not how. The last two are Playwright's: its matcher, and in
# older versions the test's place and title.
_BARE = re.compile(
    r"((test|assertion) )?fail(ed|ure)\.?|collection failure|expect\(.*"
    r"|\S+\.[cm]?[jt]sx?:\d+:\d+ .*",
    re.IGNORECASE,
)
# Every failed assertion of Jest begins alike, and so do pytest's comparisons of numbers.
_OPENING = re.compile(r".*\bexpect\(.*|(\w*Error:? ?)?(assert (#|True|False|None|not|\W)*)?")
_STACK_FRAME = re.compile(r'at \S.*(:\d+|<anonymous>|\))$|File ".*", line \d|❯ ')  # noqa: RUF001
_CHANGES_BY_ITSELF = re.compile(
    r"""
    (?:/tmp|/var/folders|\\Temp)[/\\][^\s'"]*         # a temporary file
    | (?<![\w./])(?:/[\w.@-]+)+/(?=[\w-]+\.\w)           # the folder of a checkout or a library
    | \b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b  # a UUID
    | \b0x[0-9a-f]+\b | \b(?=[a-f]*\d)[0-9a-f]{6,}\b   # an address or a hash
    | (?<=['"])[\w.-]*\d[\w.-]*(?=['"])                # a quoted id
    | -?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?
    """,
    re.VERBOSE | re.IGNORECASE,
)


def first_line(message: str | None) -> str:
    return (message or "").partition("\n")[0]


def is_bare(message: str) -> bool:
    return bool(_BARE.fullmatch(message))


def gist(message: str | None) -> str:
    """The lines that say what went wrong: the first, and more if any error could begin so."""
    first, *others = (message or "").split(f"\n{FURTHER_FAILURE}")
    return f"\n{FURTHER_FAILURE}".join([_gist_of_one(first), *others])


def _gist_of_one(message: str) -> str:
    first, *rest = message.split("\n")
    if not (is_bare(first) or _OPENING.fullmatch(_masked(first))):
        return first.strip()
    if len(message) == MESSAGE_LENGTH:
        # The last line is cut short, at a place that depends on the numbers before it.
        rest = rest[:-1]
    lines = filter(None, map(str.strip, rest))
    said = list(takewhile(lambda line: not _STACK_FRAME.match(line), lines))
    return "\n".join(said if said and is_bare(first) else [first.strip(), *said])


def signature(message: str | None) -> str:
    """The same for messages that differ only in what changes from run to run, such as numbers."""
    first, separator, further = (message or "").partition(f"\n{FURTHER_FAILURE}")
    masked = _masked(_gist_of_one(first))
    if len(first_line(first)) == MESSAGE_LENGTH:
        # Where such a line is cut depends on the numbers in it.
        masked = " ".join(re.findall(r"[^\W\d]+", masked)[:-1][:_WORDS_OF_A_CUT_LINE]) or masked[:1]
    return short_hash(masked + _masked(separator + further))


def fingerprint(messages: Iterable[str]) -> str:
    """Stands in a message for errors that are left out. It has no digit, which would not count."""
    return f"[{short_hash(*sorted(map(signature, messages))).translate(_AS_LETTERS)}]"


def _masked(text: str) -> str:
    return _CHANGES_BY_ITSELF.sub("#", text)
