"""Converts a metric between units, such as `MiB/s` and `B/s`."""

from laptime.formats.parsing.numbers import MICROSECONDS

_DECIMAL = {"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "P": 1e15}
_BINARY = {f"{letter}i": 1024.0**power for power, letter in enumerate("KMGTP", start=1)}
_SMALL = {"m": 1e-3, "u": 1e-6, "µ": 1e-6}

# Each unit with what it measures and its size. The case matters: `Mb` is not `MB`.
_UNITS: dict[str, tuple[str, float]] = {
    **{name: ("time", size / 1e6) for name, size in MICROSECONDS.items()},
    "min": ("time", 60), "h": ("time", 3600), "byte": ("B", 1), "bytes": ("B", 1),
    **{f"{prefix}B": ("B", size) for prefix, size in (_DECIMAL | _BINARY).items()},
    **{f"{prefix}bit": ("B", size / 8) for prefix, size in (_DECIMAL | _BINARY).items()},
    **{
        prefix + name: (name.rstrip("s"), size)
        for name in ("FLOP", "op", "ops", "items", "tokens", "elem")
        for prefix, size in _DECIMAL.items()
    },
    **{
        prefix + name: (name, size)
        for name in ("Hz", "W", "J")
        for prefix, size in (_DECIMAL | _SMALL).items()
    },
    **{
        f"{prefix}FLOPS": ("FLOP/time", size)
        for prefix, size in _DECIMAL.items()
    },
}  # fmt: skip


def factor(unit: str, wanted: str) -> float | None:
    """What to multiply by. None unless both are known to measure the same."""
    (measure, size), (wanted_measure, wanted_size) = _parse(unit), _parse(wanted)
    return size / wanted_size if measure == wanted_measure else None


def _parse(unit: str) -> tuple[str, float]:
    top, is_ratio, bottom = (part.strip() for part in unit.partition("/"))
    measure, size = _UNITS.get(top, (top, 1))
    if is_ratio:
        each, each_size = _UNITS.get(bottom, (bottom, 1))
        return f"{measure}/{each}", size / each_size
    return measure, size
