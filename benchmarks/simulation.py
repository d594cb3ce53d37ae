"""Simulated CI histories in which the truth is known. The same seed gives the same history."""

import random
from dataclasses import dataclass, replace
from datetime import date, timedelta

from laptime.core.clock import midnight
from laptime.core.labels import Labels

RUNS, TESTS, FLAKY_TESTS, BREAKAGES = 100, 100, 6, 6
FLAKE_RATES, BREAKAGE_RUNS = (0.05, 0.3), (1, 20)
SHARE_OF_OUTAGES, SHARE_OF_PULLS, SHARE_OF_FAILING_PULLS = 0.03, 0.25, 0.4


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
    attempt: int = 1

    def retry(self) -> "Run":
        return replace(self, flaked=self.flaked_again, lost=frozenset(), attempt=2)

    @property
    def failed(self) -> frozenset[str]:
        return self.flaked | self.broken | self.lost

    def labels(self, project: str) -> Labels:
        return Labels(
            project,
            run_id=str(self.number),
            commit=f"c{self.number}",
            branch=self.branch,
            attempt=self.attempt,
        )

    def report(self) -> bytes:
        """Every failure has the same message, so that none gives its cause away."""
        started_at = midnight(date(2026, 1, 1)) + timedelta(hours=4 * self.number + self.attempt)
        cases = (
            f'<testcase classname="tests.test_all" name="{name}" time="1">'
            + ('<failure message="AssertionError"/>' if name in self.failed else "")
            + "</testcase>"
            for name in NAMES
        )
        suite = f'<testsuite name="pytest" timestamp="{started_at}">{"".join(cases)}</testsuite>'
        return suite.encode()


NAMES = [f"test_{number}" for number in range(TESTS)]


def history(seed: int) -> tuple[set[str], list[Run]]:
    """The flaky tests, and the runs. Any test may break, even before the first run."""
    chance = random.Random(seed)
    rates = {name: chance.uniform(*FLAKE_RATES) for name in chance.sample(NAMES, FLAKY_TESTS)}
    breakages = [
        (chance.choice(NAMES), range(start, start + chance.randint(*BREAKAGE_RUNS)))
        for start in chance.choices(range(-max(BREAKAGE_RUNS) // 2, RUNS), k=BREAKAGES)
    ]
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
        runs.append(Run(number, branch, *map(frozenset, (flaked, broken, lost, again))))
    return set(rates), runs
