"""What another package needs to add a format. This module is public.

The package names a `Reader` in the entry point group `laptime.formats`, under its format's name.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

__all__ = ["Reader"]


@dataclass(frozen=True, kw_only=True)
class Reader:
    table: Literal["kernel_timings", "measurements", "test_cases"]
    """Where its rows go."""
    recognises: Callable[[str], bool]
    """Takes the first megabyte of a file's text, and says whether the file has this format."""
    read: Callable[[str], Iterable[Mapping[str, object]]]
    """Takes the whole text, and gives rows by column. A `ValueError` refuses the file."""
    version: int = 1
    """Raise it when the rows that a file gives change. Archived files are then read again."""
