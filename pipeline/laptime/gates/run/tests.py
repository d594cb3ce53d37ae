"""How the tests of one job fared in one run, whether that is read from reports or from marts."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from laptime.core.tabular import Record
from laptime.gates.run.series import Series


class Job(NamedTuple):
    name: str
    config: str

    def __str__(self) -> str:
        return f"{self.name} / {self.config}"

    def series(self, test_file: str) -> Series:
        return Series("test", test_file, job=self.name, config=self.config, unit="s")


class Test(NamedTuple):
    test_file: str
    test_class: str
    test_name: str

    @classmethod
    def from_row(cls, row: Record) -> "Test":
        return cls(row["test_file"], row["test_class"], row["test_name"])


class Account(NamedTuple):
    """All that a report says of one failure."""

    details: str | None
    job_url: str | None


@dataclass(frozen=True)
class Failure:
    """All that went wrong with one test."""

    name: str
    messages: tuple[str | None, ...]
    """One for each failure that stands, as of several legs. If none does, for each retried one."""
    stands: bool
    has_file_gone_on: bool
    """Whether its file is known to have run on after it."""
    attempt_count: int
    """How often it was tried in a row."""
    accounts: Mapping[str | None, Account] = field(default_factory=dict, compare=False)
    """For each of its messages, that of the last attempt that gave it."""


@dataclass(frozen=True)
class FileSize:
    ran_count: int = 0
    """Its tests that were not skipped."""
    leg_count: int = 1


@dataclass(frozen=True)
class JobResults:
    files: Mapping[str, FileSize] = field(default_factory=dict)
    failures: Mapping[Test, Failure] = field(default_factory=dict)
    report_count: int = 0
    """The reports that count, without those that hold the same tests as another."""
    shards: frozenset[str] = frozenset()
    """Those that its reports name, as in `2/8`."""
    names_in: Callable[[Collection[str]], Mapping[str, Collection[str]]] = lambda files: {}
    """For these files, the names of the tests that ran. They are many, and seldom needed."""

    def standing_failures(self) -> dict[str, list[Test]]:
        """By file."""
        by_file = defaultdict(list)
        for test, failure in sorted(self.failures.items()):
            if failure.stands:
                by_file[test.test_file].append(test)
        return dict(by_file)


def name_hash(test_name: str) -> str:
    """As in the column `name_sample` of the mart `run_file_timings`."""
    return hashlib.md5(test_name.encode(), usedforsecurity=False).hexdigest()[:6]


def failures_of(rows: Iterable[Record]) -> dict[Test, Failure]:
    """From rows like those of the mart `test_failures`."""
    by_test = defaultdict(list)
    for row in rows:
        by_test[Test.from_row(row)].append(row)
    failures = {}
    for test, attempts in by_test.items():
        standing = [row for row in attempts if not row["is_retried"]]
        messages = [row["message"] for row in standing or attempts]
        failures[test] = Failure(
            full_name(attempts[0]),
            tuple(sorted(messages, key=lambda message: (message is None, message))),
            stands=bool(standing),
            has_file_gone_on=all(row["has_file_gone_on"] for row in standing),
            attempt_count=max(
                len(attempts) // len(messages), *(x["retries"] + 1 for x in attempts)
            ),
            accounts={
                row["message"]: Account(row.get("details"), row["job_url"])
                for row in sorted(standing or attempts, key=lambda row: row["attempt"] or 1)
            },
        )
    return failures


def full_name(row: Record) -> str:
    """The marts' column `name`, for a row of a report. The macro `full_name` has the same rule."""
    if row["node_id"]:
        return str(row["node_id"])
    # Jest gives a test's title as its class too.
    has_class = row["test_class"] not in ("", row["test_name"])
    holder = row["test_class"] if has_class else row["test_file"]
    is_named_in_full = row["test_name"] == holder or row["test_name"].startswith(f"{holder}.")
    return str(row["test_name"] if is_named_in_full else f"{holder}::{row['test_name']}")
