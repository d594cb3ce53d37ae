"""A simulated machine that runs a command at any commit, with noise, drift and spikes."""

import math
import random
from collections.abc import Callable, Iterator, Sequence

from laptime.experiments.samples import Sample
from laptime.gates.run.series import Series

DRIFT = 0.1
SPIKE_RATE = 0.03

Noise = Callable[[random.Random], Iterator[float]]
"""Gives the factors by which one benchmark's runs are off, in turn."""


def simulated(deviation: float) -> Noise:
    """A spike makes a run 20 to 100% slower."""

    def factors(chance: random.Random) -> Iterator[float]:
        while True:
            spike = chance.uniform(1.2, 2) if chance.random() < SPIKE_RATE else 1
            yield math.exp(chance.gauss(0, deviation)) * spike

    return factors


def replayed(stretches: Sequence[Sequence[float]]) -> Noise:
    """One real series in its own order, over and over."""

    def factors(chance: random.Random) -> Iterator[float]:
        stretch = chance.choice(stretches)
        yield from stretch[chance.randrange(len(stretch)) :]
        while True:
            yield from stretch

    return factors


class SimulatedMachine:
    """Its speed swings by 10% over 40 to 400 runs. A commit is its number, as text."""

    def __init__(
        self, seed: int, noise: Noise, cost: Callable[[int, int], float], benchmark_count: int = 1
    ) -> None:
        """`cost` gives the true time of a commit and a benchmark, by their numbers."""
        self.chance = random.Random(seed)
        self.run_count = 0
        self._cost = cost
        self._noises = {
            Series("kernel", f"k{n}"): noise(self.chance) for n in range(benchmark_count)
        }
        self._period, self._phase = self.chance.uniform(40, 400), self.chance.random()
        self._warmups: dict[str, Sample] = {}

    def prepare(self, commit: str) -> Sample:
        if commit not in self._warmups:
            self._warmups[commit] = self.run(commit)
        return self._warmups[commit]

    def run(self, commit: str) -> Sample:
        self.run_count += 1
        drift = 1 + DRIFT / 2 * math.sin(math.tau * (self.run_count / self._period + self._phase))
        return Sample(
            {
                series: self._cost(int(commit), number) * drift * next(noise)
                for number, (series, noise) in enumerate(self._noises.items())
            }
        )
