"""Who owns a path, by the rules of a CODEOWNERS file."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codeowners import CodeOwners


class Owners:
    def __init__(self, rules: Sequence[tuple[str, list[str]]] = ()) -> None:
        """Each rule is a pattern and its owners. The last that matches wins."""
        self._rules = rules

    def of(self, path: str) -> list[str]:
        line = self._patterns.matching_line(path)[1] if self._rules else None
        return self._rules[line - 1][1] if line else []

    @cached_property
    def _patterns(self) -> "CodeOwners":
        from codeowners import CodeOwners

        return CodeOwners("\n".join(pattern for pattern, _ in self._rules))
