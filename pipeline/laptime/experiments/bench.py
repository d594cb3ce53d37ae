"""Measures pairs of runs within a budget, and keeps them so that a stopped experiment can go on."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import Protocol

from laptime.archive.experiments import Compared, Judgement
from laptime.core import progress
from laptime.core.errors import LaptimeError
from laptime.core.text import counted
from laptime.experiments.comparison import Comparison, Tally
from laptime.experiments.samples import Pair, Sample
from laptime.gates.run.series import Series


class Broken(LaptimeError):
    """A commit that cannot be set up, or at which the command gives no results."""

    def __init__(self, commit: str, message: str) -> None:
        super().__init__(message)
        self.commit = commit


class OutOfTime(Exception):
    """The experiment's minutes are spent."""


class Machine(Protocol):
    """Runs the command. Both methods raise `Broken`."""

    def prepare(self, commit: str) -> Sample:
        """Set the commit up unless that is done, and return the run that warmed it up."""

    def run(self, commit: str) -> Sample: ...


@dataclass(frozen=True)
class Budget:
    max_pairs: int
    """For one comparison."""
    max_minutes: float


class Bench:
    def __init__(
        self,
        machine: Machine,
        budget: Budget,
        keep: Callable[[Comparison, Pair], None] = lambda *_: None,
        coin: random.Random | None = None,
    ) -> None:
        self.machine, self.budget = machine, budget
        self._keep, self._coin = keep, coin or random.Random()
        self._deadline = monotonic() + budget.max_minutes * 60
        self._comparisons: dict[tuple[str, str, str], Comparison] = {}
        self._judged_as: dict[Comparison, tuple[float, list[Series] | None]] = {}

    @property
    def comparisons(self) -> list[Comparison]:
        return [comparison for comparison in self._comparisons.values() if comparison.pairs]

    def comparison(self, purpose: str, base: str, head: str) -> Comparison:
        """With the pairs that it has so far."""
        return self._comparisons.setdefault((purpose, base, head), Comparison(purpose, base, head))

    def check_time(self) -> None:
        if monotonic() > self._deadline:
            raise OutOfTime

    def measure_pair(self, comparison: Comparison) -> None:
        commits = (comparison.base, comparison.head)
        for commit in commits:
            self.check_time()
            self.machine.prepare(commit)
        samples = {side: self.machine.run(commits[side]) for side in self._coin.sample((0, 1), 2)}
        pair = Pair(samples[0], samples[1])
        comparison.add(pair)
        self._keep(comparison, pair)

    def decide(
        self,
        comparison: Comparison,
        margin: float,
        only: Series | None = None,
        until_worse: bool = False,
    ) -> Tally:
        """Measure until no verdict is open, or the comparison has all the pairs that it may."""
        chosen = [only] if only else None
        self._judged_as[comparison] = (margin, chosen)
        activity = f"Comparing {comparison.head[:12]} with {comparison.base[:12]}"
        while True:
            count, among = len(comparison.pairs), chosen or comparison.series
            if among and set(among) <= set(comparison.series):
                tally = comparison.tally(margin, among)
                is_enough = until_worse and "worse" in tally.verdicts.values()
            else:
                tally = Tally(dict.fromkeys(among, "unsure"), set(), set(among))
                is_enough = False
            if is_enough or (tally.verdicts and not tally.open) or count >= self.budget.max_pairs:
                return tally
            state = f"{counted(count, 'pair')}, {len(tally.open):,} of {len(among):,} undecided"
            progress.report(activity, count, self.budget.max_pairs, state if count else "starting")
            self.measure_pair(comparison)

    def judgement(self, comparison: Comparison, series: Series) -> Judgement:
        """As `decide` saw it."""
        margin, chosen = self._judged_as[comparison]
        among = chosen if chosen and series in chosen else comparison.series
        return comparison.judgements(margin, among)[series]

    def record(self, comparison: Comparison, margin: float) -> Compared:
        """With the margin that it was decided by, or else with this one."""
        margin, chosen = self._judged_as.get(comparison, (margin, None))
        judgements = comparison.judgements(margin, comparison.series)
        if chosen and chosen[0] in judgements:
            judgements |= comparison.judgements(margin, chosen)
        return Compared(
            purpose=comparison.purpose,
            base_commit=comparison.base,
            head_commit=comparison.head,
            judgements=list(judgements.values()),
        )
