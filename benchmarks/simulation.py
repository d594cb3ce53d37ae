"""Simulated CI histories in which the truth is known. The same seed gives the same history."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import count

from laptime.core.clock import midnight
from laptime.core.labels import Labels

RUNS, TESTS, FLAKY_TESTS, BREAKAGES = 100, 100, 6, 6
FLAKE_RATES, BREAKAGE_RUNS = (0.05, 0.3), (1, 20)
SHARE_OF_OUTAGES, SHARE_OF_PULLS, SHARE_OF_FAILING_PULLS = 0.03, 0.25, 0.4
SHARE_OF_INCIDENTS, INCIDENT_TESTS = 0.04, (8, 40)
# Once half of the flaky tests have failed, they fail again with a chance in this range.
STICKINESS = (0.4, 0.8)


@dataclass(frozen=True)
class Run:
    number: int
    branch: str
    flaked: frozenset[str]
    broken: frozenset[str]
    """What really fails, on main or through the pull request."""
    lost: frozenset[str]
    """What fails in an outage."""
    flaked_again: frozenset[str]
    """What would flake if the build were run again."""
    cut_off: frozenset[str]
    """What fails in an incident."""
    streaks: Mapping[tuple[int, str], int]
    """For each attempt at the build, how often in a row each test that flakes in it fails."""
    attempt: int = 1

    def retry(self) -> "Run":
        mended = frozenset[str]()
        return replace(self, flaked=self.flaked_again, lost=mended, cut_off=mended, attempt=2)

    @property
    def failed(self) -> frozenset[str]:
        return self.flaked | self.broken | self.lost | self.cut_off

    def fails(self, name: str, times_before: int) -> bool:
        """Only a flake is over by the time that its test is run again."""
        if name in self.broken | self.lost | self.cut_off:
            return True
        return times_before < self.streaks.get((self.attempt, name), 0)

    def labels(self, project: str) -> Labels:
        return Labels(
            project,
            run_id=str(self.number),
            commit=f"c{self.number}",
            branch=self.branch,
            attempt=self.attempt,
        )

    def report(self, tries: Mapping[str, int]) -> bytes:
        """`tries` has the tests that were run again. Only an incident has a message of its own."""
        started_at = midnight(date(2026, 1, 1)) + timedelta(hours=4 * self.number + self.attempt)
        cases = (
            f'<testcase classname="tests.test_all" name="{name}" time="1">'
            + (f'<failure message="{self._message(name)}"/>' if self.fails(name, number) else "")
            + "</testcase>"
            for name in NAMES
            for number in range(tries.get(name, 1))
        )
        suite = f'<testsuite name="pytest" timestamp="{started_at}">{"".join(cases)}</testsuite>'
        return suite.encode()

    def _message(self, name: str) -> str:
        return "ConnectionError: no database" if name in self.cut_off else "AssertionError"


NAMES = [f"test_{number}" for number in range(TESTS)]


def history(seed: int) -> tuple[set[str], list[Run]]:
    """The flaky tests, and the runs. Any test may break, even before the first run."""
    chance = random.Random(seed)
    rates = {name: chance.uniform(*FLAKE_RATES) for name in chance.sample(NAMES, FLAKY_TESTS)}
    breakages = [
        (chance.choice(NAMES), range(start, start + chance.randint(*BREAKAGE_RUNS)))
        for start in chance.choices(range(-max(BREAKAGE_RUNS) // 2, RUNS), k=BREAKAGES)
    ]
    # Apart, so that a change to these leaves the rest of a history as it is.
    other = random.Random(-seed)
    again_rates = rates | {name: other.uniform(*STICKINESS) for name in list(rates)[::2]}
    runs = []
    for number in range(RUNS):
        is_pull = chance.random() < SHARE_OF_PULLS
        broken = {name for name, numbers in breakages if number in numbers}
        if is_pull and chance.random() < SHARE_OF_FAILING_PULLS:
            broken.update(chance.sample(NAMES, chance.randint(1, 5)))
        flaked, again = (
            {name for name, rate in rates.items() if chance.random() < rate} - broken
            for _ in range(2)
        )
        is_outage = chance.random() < SHARE_OF_OUTAGES
        lost = chance.sample(NAMES, chance.randint(6 * TESTS // 10, TESTS)) if is_outage else ()
        branch = f"pull-{number}" if is_pull else "main"
        is_incident = other.random() < SHARE_OF_INCIDENTS and not is_outage
        cut_off = other.sample(NAMES, other.randint(*INCIDENT_TESTS)) if is_incident else ()
        streaks = {
            (attempt, name): _streak(other, again_rates[name])
            for attempt, names in enumerate((flaked, again), start=1)
            for name in sorted(names)
        }
        flakes, breaks, losses, retried, cuts = map(
            frozenset, (flaked, broken, lost, again, cut_off)
        )
        runs.append(Run(number, branch, flakes, breaks, losses, retried, cuts, streaks))
    return set(rates), runs


def _streak(chance: random.Random, again_rate: float) -> int:
    return next(length for length in count(1) if chance.random() >= again_rate)
