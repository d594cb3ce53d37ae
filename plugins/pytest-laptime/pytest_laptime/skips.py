"""Skip lists, matched by PyTorch's rules or by node id."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass

_UNITTEST_KEY = re.compile(r"(?P<name>[^\s\[]+(?:\[.*\])?) +\((?:[^\s()]+\.)?(?P<cls>[^\s.()]+)\)")
_DOTTED_NAME = re.compile(r"(?:(?:[\w.]+\.)?(?P<cls>\w+)[.#])?(?P<name>\w[\w-]*(?:\[.*\])?)")
_DEVICE_AND_DTYPE = re.compile(
    r"(_(cpu|cuda|meta|mps|xpu|xla|hpu|lazy))?"
    r"_(bool|u?int(8|16|32|64)|bfloat16|float(16|32|64)|complex(32|64|128))$"
)
_COMMENT = re.compile(r"(?:^|\s)#(?![^\[]*\]\s*$)")
_ALIASES = {
    "macos": "mac",
    "darwin": "mac",
    "windows": "win",
    "win32": "win",
    "dynamo_wrapped": "dynamo",
}
_SET_BY_PYTORCH_CI = ("rocm", "xpu", "asan", "dynamo", "inductor", "slow")


def _canonical(platforms: Iterable[str]) -> frozenset[str]:
    return frozenset(_ALIASES.get(name.lower(), name.lower()) for name in platforms)


def active_platforms(named: Iterable[str]) -> frozenset[str]:
    flagged = [
        p for p in _SET_BY_PYTORCH_CI if os.environ.get(f"PYTORCH_TEST_WITH_{p.upper()}") == "1"
    ]
    return _canonical([sys.platform, *flagged, *named])


@dataclass(frozen=True)
class Entry:
    class_prefix: str
    link: str


class SkipList:
    """The entries of a list that apply on these platforms."""

    def __init__(self, text: str, platforms: frozenset[str]) -> None:
        self._by_name: dict[str, list[Entry]] = {}
        self._by_node_id: dict[str, Entry] = {}
        for key, link, where in _read(text):
            if where and not _canonical(where) & platforms:
                continue
            if found := _UNITTEST_KEY.fullmatch(key) or _DOTTED_NAME.fullmatch(key):
                self._by_name.setdefault(found["name"], []).append(Entry(found["cls"] or "", link))
            elif "::" in key:
                self._by_node_id[key] = Entry("", link)
            else:
                raise ValueError(f"{key!r} names no test")

    def find(self, node_id: str) -> Entry | None:
        address, bracket, parameters = node_id.partition("[")
        *parents, function = address.split("::")
        for spelling in (node_id, address, "::".join(parents)):
            if spelling in self._by_node_id:
                return self._by_node_id[spelling]
        test_class = parents[-1] if parents[1:] else ""
        for name in (
            function + bracket + parameters,
            function,
            _DEVICE_AND_DTYPE.sub("", function),
        ):
            for entry in self._by_name.get(name, ()):
                if test_class.startswith(entry.class_prefix):
                    return entry
        return None


def _read(text: str) -> Iterable[tuple[str, str, list[str]]]:
    """Each entry's key, link and platforms, from PyTorch's JSON or a test on each line."""
    if text.lstrip().startswith("{"):
        for key, value in json.loads(text).items():
            _, link, platforms = value if isinstance(value, list) else ("", "", [])
            yield key, link, platforms
        return
    for line in text.splitlines():
        key, *comment = _COMMENT.split(line, maxsplit=1)
        if key.strip():
            yield key.strip(), "".join(comment).strip(), []
