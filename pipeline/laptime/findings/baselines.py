"""What main's history says of each series: its level, its noise, and how clear a change must be."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from laptime.findings.merge_base import Base
from laptime.findings.series import COLUMNS, Kind, Series
from laptime.warehouse.published import Record, has_mart, records

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# The marts take a baseline from this many runs at most.
_BASELINE_RUNS = 5
_UNIT_SUFFIX: dict[Kind, str] = {"kernel": "_us", "test": "_s", "metric": ""}
_AT_BASE = """
    select series_id, arg_max(struct_pack(level := baseline{suffix}, commit_hash), commit_order)
    from {kind}_baselines
    where project = ? and commit_hash in (select unnest(string_split(?, ' ')))
    group by all
"""
# The scale on which the marts measure the noise of such a metric. Their `zero_share` is the same.
_ZERO_SHARE = 0.1
_ZERO_SCALES = f"""
    select
        {", ".join(COLUMNS["metric"])},
        coalesce(min(abs(nullif(value, 0))), 1) * {_ZERO_SHARE} as zero_scale
    from measurements where project = ? and is_main
    group by all having min(value) <= 0
"""


@dataclass(frozen=True)
class Bar:
    """How far a value must be from a level to count as a change."""

    least_change: float
    """As a fraction, however quiet the series is."""
    min_score: float
    min_delta: float
    zero_scale: float | None = None
    """For a metric that has reached zero, the size below which its scale is linear."""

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

    @property
    def has_vanished(self) -> bool:
        return self.status == "vanished"

    def direction(self, value: float) -> int:
        """1 if one new run is clearly above the baseline, -1 if it is clearly below, else 0."""
        error = self.noise * math.sqrt(1 + 1 / min(self.run_count, _BASELINE_RUNS))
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

    def __init__(
        self, database: "DuckDBPyConnection", project: str, kinds: Collection[Kind], base: Base
    ) -> None:
        self.by_series: dict[Series, Baseline] = {}
        for kind in kinds:
            if has_mart(database, f"{kind}_series"):
                self.by_series |= _read(database, project, kind, base)
        by_age = sorted(self.by_series, key=lambda s: (self.by_series[s].last_seen_at, s))
        self._newest_twin = {series.on_any_index: series for series in by_age}

    def known_as(self, series: Series) -> Series | None:
        """The series itself, or else the same on a like GPU that had another index."""
        if series in self.by_series and not self.by_series[series].has_vanished:
            return series
        return self._newest_twin.get(series.on_any_index)


def _read(
    database: "DuckDBPyConnection", project: str, kind: Kind, base: Base
) -> dict[Series, Baseline]:
    suffix = _UNIT_SUFFIX[kind]
    at_base: dict[int, Record] = {}
    if base.commits and has_mart(database, f"{kind}_baselines"):
        sql = _AT_BASE.format(kind=kind, suffix=suffix)
        at_base = dict(database.execute(sql, [project, " ".join(base.commits)]).fetchall())
    scaled = records(database, _ZERO_SCALES, [project]) if kind == "metric" else []
    zero_scales = {Series.from_row(kind, row): row["zero_scale"] for row in scaled}
    found = {}
    sql = f"from {kind}_series where project = ? and baseline{suffix} is not null"
    for row in records(database, sql, [project]):
        then = at_base.get(row["series_id"], {})
        # A file that an earlier release published knows of no modes.
        low, high = row.get(f"low_mode{suffix}"), row.get(f"high_mode{suffix}")
        series = Series.from_row(kind, row)
        least_change = max(row["large_change"], row["min_change"])
        found[series] = Baseline(
            level=then["level"] if then else row[f"baseline{suffix}"],
            commit=then.get("commit_hash"),
            noise=row["noise"],
            run_count=row["run_count"],
            bar=Bar(least_change, row["min_score"], row["min_delta"], zero_scales.get(series)),
            modes=None if low is None or high is None else (low, high),
            status=row["status"],
            last_seen_at=row["last_seen_at"],
        )
    return found
