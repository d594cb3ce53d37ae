"""Finds today's test files in a plan, which names them as the reports did."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection

Key = tuple[str, ...]
"""A name's folders and its last part. A package and a class have those of their paths."""

_CLASS = re.compile(r"(\w+\.)*[A-Z][\w$]*")
# PyTorch's lists leave the first out, and the others are classes in reports.
_SUFFIX = re.compile(r"\.(py|java|kt|scala|groovy|class)$")
_VOTERS = 200


def plain(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/"))


def key_of(name: str) -> Key:
    path = plain(name.partition("::")[0])
    if path.endswith("_test.go"):
        path = posixpath.dirname(path)
    elif _CLASS.fullmatch(path):
        path = path.replace(".", "/")
    parts = [part for part in _SUFFIX.sub("", path).split("/") if part not in ("", ".")]
    # What follows a `$` is an inner class.
    if parts and _CLASS.fullmatch(parts[-1]):
        parts[-1] = parts[-1].partition("$")[0]
    return tuple(parts)


def in_plan(today: Collection[Key], planned: Collection[Key]) -> dict[Key, Key]:
    """The plan's key for each of today's that it knows."""
    own_root, plans_root = _roots(today, planned)
    moved = {k: plans_root + k[len(own_root) :] for k in today if k[: len(own_root)] == own_root}
    found = {key: known for key, known in moved.items() if known in planned}

    # Each module of a Java project has a root of its own.
    left = set(planned) - set(found.values())
    by_ending = defaultdict(list)
    for known in left:
        for start in range(len(known)):
            by_ending[known[start:]].append(known)
    for key in set(today) - found.keys():
        if ending := next((key[i:] for i in range(len(key)) if key[i:] in left), None):
            found[key] = ending
        elif len(by_ending[key]) == 1:
            [found[key]] = by_ending[key]
    return found


def _roots(today: Collection[Key], planned: Collection[Key]) -> tuple[Key, Key]:
    """What most of today's names, and the plan's, have before the part that they share."""
    by_last_part = defaultdict(list)
    for known in planned:
        by_last_part[known[-1:]].append(known)
    voters = sorted(key for key in today if key[-1:] in by_last_part)
    votes = Counter[tuple[Key, Key]]()
    for key in voters[:: len(voters) // _VOTERS + 1]:
        for known in by_last_part[key[-1:]]:
            shared = len(posixpath.commonprefix([key[::-1], known[::-1]]))
            votes[key[: len(key) - shared], known[: len(known) - shared]] += 1
    # Two folders that differ must be shown by two files. One may just be a new file's namesake.
    likely = [roots for roots, count in votes.items() if count > 1 or not all(roots)]
    return min(likely, key=lambda r: (-votes[r], len(r[1]), len(r[0]), r), default=((), ()))
