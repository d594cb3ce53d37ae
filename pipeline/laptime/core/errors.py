"""The failures that users see as one message, with no traceback."""

import re

from laptime.core.masking import masked
from laptime.core.text import shown, valid_text


class LaptimeError(Exception):
    """Something that the user can put right. The message says what, and how."""


class BadInput(LaptimeError):
    """A fault inside one file. Whoever knows the file's name adds it to the message."""

    def __init__(self, cause: str, place: str | None = None) -> None:
        cause = masked(cause)
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause, self.place = cause, place


class Ambiguous(BadInput):
    """A file that reads two ways. Leaving out a row would not settle it: an option does."""


class UnknownFormat(BadInput):
    """A file that is sound as far as we can tell, but is nothing that laptime reads."""


class UnreadFormat(UnknownFormat):
    """It is known, and its tool can write something that laptime reads."""


def check_text(text: str, option: str) -> None:
    if valid_text(text) != text:
        raise BadInput(f"{option} {shown(text)} is not valid UTF-8")


def shortage(message: str) -> str | None:
    """The cause and remedy, if a library's message says that the disk or the memory ran out."""
    if re.search("No space left on device|disk is full|Disk quota exceeded", message):
        return "The disk is full. Nothing accepted is lost: free some space, and run again."
    if "Out of Memory Error" in message:
        return "DuckDB ran out of memory. Raise memory_limit under [storage] in laptime.toml."
    return None
