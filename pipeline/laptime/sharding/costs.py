"""What a shard costs beyond its tests, learnt from the wall times of earlier reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import mean, median

# A line needs reports that differ this much in size. Closer ones give only noise.
_LEAST_SPREAD = 0.2
# It must also leave no more than this share of the error that a constant leaves.
_CLEARLY_BETTER = 0.7


@dataclass(frozen=True)
class Costs:
    shard_s: float = 0
    """Start-up, collection and session set-up."""
    file_s: float = 0
    """For each file or piece in a shard."""
    test_s: float = 0
    """For each test: the runner's own work between two of them."""
    slowness: float = 1
    """How many times their stated times the tests take by the clock."""
    knows_pieces: bool = False
    """Whether the reports show what one more piece costs, be it nothing."""


@dataclass(frozen=True)
class ShardTimes:
    wall_s: float
    overhead_s: float | None
    test_s: float
    file_count: int
    test_count: int


def learn(reports: Sequence[ShardTimes]) -> Costs:
    """From a job's latest reports, newest first."""
    if reports and reports[0].overhead_s is not None:
        return _measured([report for report in reports if report.overhead_s is not None])
    # Tests that ran side by side add up to more than the clock, and hide what else it held.
    serial = [report for report in reports if report.wall_s >= report.test_s]
    return _fitted(serial) if serial and 2 * len(serial) >= len(reports) else Costs()


def _measured(reports: Sequence[ShardTimes]) -> Costs:
    """pytest-laptime has timed what comes before and after the tests, and each file's set-up."""
    between_tests_s = median(
        (report.wall_s - (report.overhead_s or 0) - report.test_s) / report.test_count
        for report in reports
    )
    shard_s = median(report.overhead_s or 0 for report in reports)
    return Costs(shard_s, test_s=max(between_tests_s, 0), knows_pieces=True)


def _fitted(reports: Sequence[ShardTimes]) -> Costs:
    """The time beyond the tests is a cost of each shard, unless it grows with a shard's size."""
    extras = [report.wall_s - report.test_s for report in reports]
    constant_s = median(extras)
    best = Costs(constant_s)
    least_error = _CLEARLY_BETTER * mean(abs(e - constant_s) for e in extras)
    for size_name in ("file_count", "test_s"):
        points = [(getattr(r, size_name), extra) for r, extra in zip(reports, extras, strict=True)]
        if not (line := _line(points)):
            continue
        start, slope = line
        error = mean(abs(extra - start - slope * size) for size, extra in points)
        if error < least_error:
            least_error = _CLEARLY_BETTER * error
            if size_name == "file_count":
                best = Costs(start, file_s=slope, knows_pieces=True)
            else:
                best = Costs(start, slowness=1 + slope)
    return best


def _line(points: Sequence[tuple[float, float]]) -> tuple[float, float] | None:
    """Theil and Sen's line, which a few odd reports do not tilt. Neither part may be negative."""
    slopes = [
        (y2 - y1) / (x2 - x1)
        for (x1, y1), (x2, y2) in combinations(points, 2)
        if abs(x2 - x1) > _LEAST_SPREAD * max(x1, x2)
    ]
    if not slopes or (slope := median(slopes)) <= 0:
        return None
    start = median(y - slope * x for x, y in points)
    return (start, slope) if start >= 0 else (0, median(y / x for x, y in points if x))
