"""Skip lists, matched by PyTorch's rules or by node id."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pytest_laptime.names import COMMENT, DOTTED_NAME, UNITTEST_KEY
from pytest_laptime.platforms import Platforms

_DEVICE_AND_DTYPE = re.compile(
    r"(_(cpu|cuda|meta|mps|xpu|xla|hpu|lazy))?"
    r"_(bool|u?int(8|16|32|64)|bfloat16|float(16|32|64)|complex(32|64|128))$"
)


@dataclass(frozen=True)
class Entry:
    class_prefix: str
    link: str
    platforms: list[str]


class SkipList:
    """The entries of a list that apply on these platforms."""

    def __init__(self, text: str, platforms: Platforms) -> None:
        self._platforms = platforms
        self._by_name: dict[str, list[Entry]] = {}
        self._by_node_id: dict[str, list[Entry]] = {}
        for key, link, where in _read(text):
            is_node_id = "::" in key.partition("[")[0].partition(" (")[0]
            if not is_node_id and (found := _by_name(key.strip())):
                entry = Entry(found["class"] or "", link, where)
                self._by_name.setdefault(found["name"], []).append(entry)
            else:
                # An exported list may name other runners' tests in any way. Those match nothing.
                self._by_node_id.setdefault(key, []).append(Entry("", link, where))

    def find(self, node_id: str) -> Entry | None:
        for entry in self._naming(node_id):
            if not entry.platforms or any(name in self._platforms for name in entry.platforms):
                return entry
        return None

    def _naming(self, node_id: str) -> Iterator[Entry]:
        address, bracket, parameters = node_id.partition("[")
        *parents, function = address.split("::")
        for spelling in (node_id, address, "::".join(parents)):
            yield from self._by_node_id.get(spelling, ())
        test_class = parents[-1] if parents[1:] else ""
        for name in (
            function + bracket + parameters,
            function,
            _DEVICE_AND_DTYPE.sub("", function),
        ):
            for entry in self._by_name.get(name, ()):
                if test_class.startswith(entry.class_prefix):
                    yield entry


def _by_name(key: str) -> re.Match[str] | None:
    return UNITTEST_KEY.fullmatch(key) or DOTTED_NAME.fullmatch(key)


def _read(text: str) -> Iterable[tuple[str, str, list[str]]]:
    """Each entry's key, link and platforms, from PyTorch's JSON or a test on each line."""
    if text.lstrip().startswith("{"):
        for key, value in json.loads(text).items():
            if isinstance(value, dict):
                raise ValueError(f"{key!r} names no test")
            link, platforms = value[-2:] if isinstance(value, list) else ("", [])
            yield key, link, platforms
        return
    for line in text.splitlines():
        key, *comment = map(str.strip, COMMENT.split(line, maxsplit=1))
        if "::" in key or _by_name(key):
            yield key, "".join(comment), []
        elif key:
            raise ValueError(f"{key!r} names no test")
