"""Failures' messages, and whether two of them tell of the same error."""

import re
from itertools import takewhile

from laptime.core.hashing import short_hash

FURTHER_FAILURE = "It also failed with: "
"""Begins a line at the end of a message, for each other failure of the same case."""
LONGEST_READ = 100_000
"""Readers look at no more of one error."""
# Where a reader stops depends on the numbers before, so less than that is compared.
_COMPARED = LONGEST_READ // 5
_FINGERPRINT = re.compile(r"\n\[cut short, from ([0-9a-f]{16})\]")

# These say that a test failed, but not how. The last two are Playwright's: its matcher, and in
# older versions the test's place and title.
_BARE = re.compile(
    r"((test|assertion) )?fail(ed|ure)\.?|collection failure|expect\(.*"
    r"|\S+\.[cm]?[jt]sx?:\d+:\d+ .*",
    re.IGNORECASE,
)
# Every failed assertion of Jest begins alike, and so do pytest's comparisons of numbers.
_OPENING = re.compile(r".*\bexpect\(.*|(\w*Error:? ?)?(assert (True|False|None|not|\W)*)?")
# pytest, unittest and Vitest shorten large values in the first line, and then show what differs.
_ABRIDGED = re.compile(
    r"(AssertionError:|assert|expected) .*?(\.\.\.|…|\[\d+ chars\]|Array\(\d|\{ Object \()"
    r"|(Error: )?Snapshot .* mismatched"
)
# Where a diff points to characters. It does so or not, depending on the numbers in a line.
_POINTERS = re.compile(r"\?[\s^+-]*")
_STACK_FRAME = re.compile(r'at \S.*(:\d+|<anonymous>|\))$|File ".*", line \d|❯ ')  # noqa: RUF001
_CHANGES_BY_ITSELF = re.compile(
    r"""
    (?:/tmp|/var/folders|\\Temp)[/\\][^\s'"]*          # a temporary file
    | (?<![\w./])(?:/[\w.@-]+){1,40}/(?=[\w-]+\.\w)    # the folder of a checkout or a library
    | \b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b  # a UUID
    | \b0x[0-9a-f]+\b | \b(?=[a-f]*\d)[0-9a-f]{6,}\b   # an address or a hash
    | (?<=['"])(?=[\w.-]*\d)[\w.-]+(?=['"])            # a quoted id
    | -?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?
    """,
    re.VERBOSE | re.IGNORECASE,
)


def first_line(message: str | None) -> str:
    return (message or "").partition("\n")[0]


def is_bare(message: str) -> bool:
    return bool(_BARE.fullmatch(message))


def is_abridged(message: str) -> bool:
    return bool(_ABRIDGED.match(message))


def gist(message: str | None) -> str:
    """The lines that say what went wrong: the first, and more if any error could begin so."""
    first, *others = _errors_in(_FINGERPRINT.sub("", message or ""))
    return f"\n{FURTHER_FAILURE}".join([_gist_of_one(first), *others])


def signature(message: str | None) -> str:
    """The same for messages that differ only in what changes from run to run, such as numbers."""
    first, *others = map(_signature_of_one, _errors_in(message or ""))
    return short_hash(first, *others) if others else first


def standing_for(message: str, shorter: str) -> str:
    """`shorter`, with what it needs to have the signature of `message`."""
    if shorter == message or signature(shorter) == (whole := signature(message)):
        return shorter
    return f"{shorter}\n[cut short, from {whole}]"


def _errors_in(message: str) -> list[str]:
    return message.split(f"\n{FURTHER_FAILURE}")


def _gist_of_one(error: str) -> str:
    first, *rest = error.split("\n")
    if not (is_bare(first) or is_abridged(first) or _OPENING.fullmatch(_masked(first))):
        return first.strip()
    lines = (line for line in map(str.strip, rest) if line and not _POINTERS.fullmatch(line))
    said = list(takewhile(lambda line: not _STACK_FRAME.match(line), lines))
    return "\n".join(said if said and is_bare(first) else [first.strip(), *said])


def _signature_of_one(error: str) -> str:
    if stated := _FINGERPRINT.search(error):
        return stated[1]
    lines = _masked(_gist_of_one(error))[:_COMPARED].split("\n")
    if is_abridged(error):
        # Python lists the items that differ in another order each time.
        lines[1:] = sorted(lines[1:])
    return short_hash(" ".join(lines).split())


def _masked(text: str) -> str:
    return _CHANGES_BY_ITSELF.sub("#", text)
