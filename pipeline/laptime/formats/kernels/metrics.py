"""What a metric's name says of its unit, and of which way is better."""

import re
from typing import Literal

from laptime.core.text import shown
from laptime.formats.parsing.notes import Notes
from laptime.formats.parsing.numbers import MICROSECONDS
from laptime.formats.parsing.units import time_unit_in, words_in

Better = Literal["lower", "higher"]

_UNITS = {
    **{unit.lower(): unit for unit in ("B", "KB", "MB", "GB", "KiB", "MiB", "GiB", "%")},
    "bytes": "B",
    "byte": "B",
    "pct": "%",
    "percent": "%",
    "tflops": "TFLOP/s",
    "gflops": "GFLOP/s",
    "gbps": "GB/s",
}
_HIGHER = re.compile(
    r"\b(per (s|sec|second|ms|us|ns|min|minute)|[kmgtp]?flops|[kmg]bps|[fqrt]ps|iops|hz|throughput"
    r"|bandwidth|bw|speed ?up|accuracy|score|efficiency|utili[sz]ation|occupancy|hit rate|mfu"
    r"|recall|compression ratio)\b"
)
_LOWER = re.compile(
    r"\b(mem|memory|rss|vram|heap|[kmg]i?b|b|bytes?|size|allocs?|allocations|time|latency|duration"
    r"|compile|compilation|cycles|instructions|miss(es)?|errors?|loss|breaks|skips|spills?|energy"
    r"|power|overhead|per (op|iter))\b"
)


def unit_in(name: str) -> str:
    """Empty if the name does not say."""
    if found := re.fullmatch(r".+[(\[](.+)[)\]]", name):
        return found[1].strip()
    words = words_in(name)
    if "per" in words[1:-1]:
        at = words.index("per")
        each = "s" if words[at + 1] in ("sec", "second") else words[at + 1]
        return f"{_UNITS.get(words[at - 1], words[at - 1])}/{each}"
    return next((_UNITS[w] for w in reversed(words) if w in _UNITS), time_unit_in(name) or "")


def stated_better(name: str, unit: str = "") -> Better | None:
    words = " ".join(words_in(f"{name} {unit}"))
    if _HIGHER.search(words):
        return "higher"
    return "lower" if _LOWER.search(words) or time_unit_in(f"{name} {unit}") else None


def better(name: str, unit: str, notes: Notes) -> Better:
    """A wrong direction would hide a regression, so a guess is owned up to."""
    if found := stated_better(name, unit):
        return found
    notes.warn(f"nothing says which way {shown(name)} is better, so lower is taken to be")
    return "lower"


def microseconds_per_call(unit: str) -> float | None:
    """The size of a unit such as `ms` or `ns/op`. None if it is no time."""
    name, _, each = unit.strip().lower().partition("/")
    return MICROSECONDS.get(name) if each in ("", "op", "iter", "call") else None
