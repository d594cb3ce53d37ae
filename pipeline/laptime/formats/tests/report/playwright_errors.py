"""Playwright writes all errors of all of a test's tries as one text."""

import re

_RETRY = re.compile(r"^ +Retry #\d.*", re.MULTILINE)
_FILES = re.compile(r"^ +(?:attachment #\d|Error Context: )", re.MULTILINE)
# An error begins after the stack of the one before. A timeout or a thrown text has no stack.
_BETWEEN_ERRORS = re.compile(
    r"""
    ^\ +at\ \S.*\n\ *\n(?=\ *\S)(?!\ +at\ \S)
    | \n\ *\n(?=\ *(?:\w*Error:\ |[^\n]*\btimeout\ of\ \d+ms\ exceeded))
    """,
    re.MULTILINE | re.VERBOSE,
)


def tries_in(trace: str) -> list[list[str]]:
    """The text of each error, for each try."""
    return [
        _BETWEEN_ERRORS.split(_FILES.split(one_try, maxsplit=1)[0])
        for one_try in _RETRY.split(trace)
    ]
