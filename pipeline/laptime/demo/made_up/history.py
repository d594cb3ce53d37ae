"""The made-up project's commits, and the nightly runs that measure them."""

import hashlib
import random
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from laptime.core import clock

PROJECT = "made-up"
NIGHT_COUNT = 25
COMMITS_A_DAY = 8

_SEED = 1
_FIRST_RUN_ID = 4101


@dataclass(frozen=True)
class Night:
    number: int
    """From 0. It measures the last commit of the day before."""
    started_at: datetime

    @property
    def run_id(self) -> str:
        return str(_FIRST_RUN_ID + self.number)

    @property
    def commit_number(self) -> int:
        return self.number * COMMITS_A_DAY

    @property
    def commit(self) -> str:
        return commit_hash(self.commit_number)

    @property
    def committed_at(self) -> datetime:
        return self.started_at - timedelta(hours=6)


def nights_until(last_day: date) -> list[Night]:
    """Each starts at midnight, so the last has begun whenever the demo is run on that day."""
    first = clock.midnight(last_day) - timedelta(days=NIGHT_COUNT - 1)
    return [Night(number, first + timedelta(days=number)) for number in range(NIGHT_COUNT)]


def commit_hash(number: int) -> str:
    return hashlib.sha256(f"{PROJECT} {number}".encode()).hexdigest()[:40]


def chance(*subject: object) -> random.Random:
    """A generator for each subject, so that a change to one leaves the others' numbers alone."""
    return random.Random(repr((_SEED, *subject)))
