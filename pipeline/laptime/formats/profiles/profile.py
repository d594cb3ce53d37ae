"""A profile, whichever tool made it."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

Function = tuple[str, str]
"""A name and a file. Lines move from commit to commit."""


class Frame(NamedTuple):
    name: str
    file: str = ""
    line: int = 0

    @property
    def function(self) -> Function:
        return self.name, self.file

    @property
    def is_operator(self) -> bool:
        return self.name.startswith("aten::")


Stack = tuple[Frame, ...]
"""Outermost first."""


@dataclass(frozen=True)
class Profile:
    seconds: Mapping[Stack, float]
    """Spent in the last frame of each stack itself."""
    calls: Mapping[Stack, float] = field(default_factory=dict)
    """Of that frame. A profiler that samples counts none."""
    sample_s: float = 0
    """What one sample stands for."""
    is_of_kernels: bool = False
    """Whether its times are a GPU's."""
    note: str | None = None

    def __add__(self, other: Self) -> Self:
        def both(a: Mapping[Stack, float], b: Mapping[Stack, float]) -> dict[Stack, float]:
            return {stack: a.get(stack, 0) + b.get(stack, 0) for stack in {**a, **b}}

        seconds, calls = both(self.seconds, other.seconds), both(self.calls, other.calls)
        return replace(other, seconds=seconds, calls=calls)

    def with_stacks(self, change: Callable[[Stack], Stack]) -> Self:
        """Those that become empty are left out."""
        changed = {stack: change(stack) for stack in self.seconds.keys() | self.calls.keys()}

        def moved(values: Mapping[Stack, float]) -> dict[Stack, float]:
            sums = defaultdict[Stack, float](float)
            for stack, value in values.items():
                sums[changed[stack]] += value
            return {stack: value for stack, value in sums.items() if stack}

        return replace(self, seconds=moved(self.seconds), calls=moved(self.calls))
