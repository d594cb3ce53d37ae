"""What is kept of a report's cases while it is read."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from laptime.core.schemas import LINE
from laptime.formats.parsing.parts import ROWS_IN_PART, FrameParts
from laptime.formats.tests.report.details import Details
from laptime.formats.tests.report.suites import Suites

NO_NAME = "(unnamed)"
TEST_KEY = ["test_file", "test_class", "test_name"]
"""The column `test` of a report's cases is the hash of these."""

_TEXTS = ("test_file", "test_class", "test_name", "node_id", "outcome", "message", "time")
_COLUMNS = pl.Schema(
    {LINE: pl.Int64, **dict.fromkeys(_TEXTS, pl.String), "reruns": pl.Int64, "scope": pl.Int64}
)
Cells = tuple[int | None, str, str, str, str | None, str, str | None, str, int, int | None]
"""One for each of those columns."""


class Teardown(NamedTuple):
    """What it adds to its test's time and message."""

    time: str
    message: str


@dataclass
class Report:
    cases: FrameParts = field(default_factory=FrameParts)
    """A case can retry only an earlier one with the same `scope`, and none if that is null."""
    count: int = 0
    suites: Suites = field(default_factory=Suites)
    setups: dict[str, dict[int, float]] = field(default_factory=lambda: defaultdict(dict))
    """For each column of set-up times, those of the few cases that have one, by index."""
    teardowns: dict[int, Teardown] = field(default_factory=dict)
    """Those that failed after their test did, by the test's index."""
    outlived_failures: list[int] = field(default_factory=list)
    """The indexes of the failures after which a test of the same file passed."""
    last_failures: dict[object, list[int]] = field(default_factory=lambda: defaultdict(list))
    """By file and host, the indexes of the failures that no pass has followed yet."""
    runners: set[str] = field(default_factory=set)
    details: Details = field(default_factory=Details)
    # Row after row in one list, which slices into columns far faster than tuples do.
    _cells: list[object] = field(default_factory=list)

    def add(self, cells: Cells) -> None:
        self._cells += cells
        self.count += 1
        if not self.count % ROWS_IN_PART:
            self.flush()

    def flush(self) -> None:
        part = pl.DataFrame(
            [
                pl.Series(name, self._cells[index :: len(_COLUMNS)], dtype)
                for index, (name, dtype) in enumerate(_COLUMNS.items())
            ]
        )
        self.cases.add(part.hstack([part[TEST_KEY].hash_rows().alias("test")]))
        self._cells = []
