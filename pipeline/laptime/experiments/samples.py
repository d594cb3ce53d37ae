"""What one run of a command measured."""

import re
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Any, Literal, Self

from laptime.gates.run.series import Series

Outcome = Literal["passed", "failed", "crashed", "absent"]


@dataclass(frozen=True)
class Sample:
    values: dict[Series, float] = field(default_factory=dict)
    failures: dict[Series, str] = field(default_factory=dict)
    """The benchmarks and tests that it names as failed, each with the cause."""
    higher_is_better: frozenset[Series] = frozenset()
    trouble: str | None = None
    """How the command ended, unless it ended well."""

    @property
    def series(self) -> list[Series]:
        return list({**self.values, **self.failures})

    def outcome(self, series: Series) -> Outcome:
        if series in self.failures:
            return "failed"
        if series in self.values:
            return "passed"
        return "crashed" if self.trouble else "absent"

    def cause(self, series: Series) -> str | None:
        """Why the series failed or crashed, if it did."""
        return self.failures.get(series) or (None if series in self.values else self.trouble)

    def only(self, glob: str, metric: str | None = None) -> Self:
        wanted = {s for s in self.series if is_named(s, glob) and metric in (None, s.metric)}
        return replace(
            self,
            values={series: value for series, value in self.values.items() if series in wanted},
            failures={series: why for series, why in self.failures.items() if series in wanted},
            higher_is_better=self.higher_is_better & wanted,
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "values": list(self.values.items()),
            "failures": list(self.failures.items()),
            "higher_is_better": list(self.higher_is_better),
            "trouble": self.trouble,
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            {Series(*series): value for series, value in stored["values"]},
            {Series(*series): why for series, why in stored["failures"]},
            frozenset(Series(*series) for series in stored["higher_is_better"]),
            stored["trouble"],
        )


@dataclass(frozen=True)
class Pair:
    """A run at each of two commits, one straight after the other."""

    base: Sample
    head: Sample


def is_named(series: Series, glob: str) -> bool:
    """By its whole name, or by its end after any `::`. A metric also goes by `name: metric`."""
    parts = series.name.split("::")
    names = ["::".join(parts[start:]) for start in range(len(parts))]
    if series.metric:
        names += [f"{name}: {series.metric}" for name in names]
    if series.kind == "test":
        names, glob = list(map(_dotted, names)), _dotted(glob)
    return any(name == glob or fnmatchcase(name, glob) for name in names)


def _dotted(test: str) -> str:
    """pytest says `tests/test_a.py::test_b` where its reports say `tests.test_a::test_b`."""
    return re.sub(r"(\.py)?::|/", ".", test).removesuffix(".py")
