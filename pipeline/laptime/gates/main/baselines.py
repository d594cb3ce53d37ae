"""What main's history says of each series: its level, its noise, and how clear a change must be."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from laptime.core.settings.thresholds import DEFAULT_THRESHOLDS
from laptime.gates.run.series import Kind, Series

# The marts take a baseline from this many runs at most.
BASELINE_RUNS = 5


@dataclass(frozen=True)
class Bar:
    """How far a value must be from a level to count as a change."""

    least_change: float
    """As a fraction, however quiet the series is."""
    min_score: float
    min_delta: float
    zero_scale: float | None = None
    """For a metric that has reached zero, the size below which its scale is linear."""

    @classmethod
    def default(cls, kind: Kind) -> "Bar":
        rule = next(rule for rule in DEFAULT_THRESHOLDS if rule.kind == kind)
        return cls(rule.large_change or 0, rule.min_score or 0, rule.min_delta or 0)

    def is_cleared(self, value: float, level: float, error: float) -> bool:
        """`error` is that of the logarithm of their ratio."""
        if value == level or abs(value - level) < self.min_delta:
            return False
        if self.zero_scale:
            distance = math.asinh(value / self.zero_scale) - math.asinh(level / self.zero_scale)
        else:
            # A first move to or from zero, or across it, is beyond any ratio.
            distance = math.log(value / level) if value * level > 0 else math.inf
        return abs(distance) >= max(math.log1p(self.least_change), self.min_score * error)


@dataclass(frozen=True)
class Baseline:
    level: float
    commit: str | None
    """The last commit up to the merge base that measured it. None means main's present level."""
    noise: float
    run_count: int
    bar: Bar
    modes: tuple[float, float] | None
    """The lower and the higher of a series that has two."""
    status: str
    last_seen_at: datetime
    better: Literal["lower", "higher"] = "lower"

    @property
    def has_vanished(self) -> bool:
        return self.status == "vanished"

    def direction(self, value: float) -> int:
        """1 if one new run is clearly above the baseline, -1 if it is clearly below, else 0."""
        error = self.noise * math.sqrt(1 + 1 / min(self.run_count, BASELINE_RUNS))
        low, high = self.level, self.level
        # The modes are today's. The series may have been somewhere else at the merge base.
        if self.modes and not (self.commit and self._beyond(self.level, *self.modes, error)):
            low, high = self.modes
        return self._beyond(value, low, high, error)

    def _beyond(self, value: float, low: float, high: float, error: float) -> int:
        if value > high:
            return int(self.bar.is_cleared(value, high, error))
        return -int(value < low and self.bar.is_cleared(value, low, error))


class Baselines:
    """The baseline of each of one project's series."""

    def __init__(self, by_series: Mapping[Series, Baseline]) -> None:
        self.by_series = by_series
        by_age = sorted(by_series, key=lambda series: (by_series[series].last_seen_at, series))
        self._newest_twin = {series.on_any_index: series for series in by_age}
        self._newest_in_any_unit = {s.in_any_unit: s for s in by_age if s.kind == "metric"}

    def known_as(self, series: Series) -> Series | None:
        """The series itself, or else the same on a like GPU that had another index."""
        if series in self.by_series and not self.by_series[series].has_vanished:
            return series
        return self._newest_twin.get(series.on_any_index)

    def in_another_unit(self, series: Series) -> Series | None:
        return self._newest_in_any_unit.get(series.in_any_unit)
