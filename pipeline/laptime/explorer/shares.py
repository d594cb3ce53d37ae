"""Deals jobs or devices into shares, so that new data has only its own share written again."""

import hashlib
from collections.abc import Iterator, Mapping

# Of points or names. This many take about a second to write. A page loads a part of each share,
# so small jobs are better kept together.
_SHARED_SIZE = 100_000


def in_shares(sizes: Mapping[str, int], depth: int = 0) -> Iterator[list[str]]:
    """Halves the scopes by their hashes until each share is small or has only one.

    So a scope that grows or is new changes no share but its own.
    """
    if len(sizes) > 1 and sum(sizes.values()) > _SHARED_SIZE:
        for bit in (0, 1):
            half = {scope: size for scope, size in sizes.items() if _bit(scope, depth) == bit}
            yield from in_shares(half, depth + 1)
    elif sizes:
        yield sorted(sizes)


def _bit(scope: str, position: int) -> int:
    return int.from_bytes(hashlib.sha256(scope.encode()).digest()) >> position & 1
