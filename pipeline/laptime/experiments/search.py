"""Narrows a range of commits down to the place where a symptom appears.

Each commit has a probability of being the first to show it, which every pair of runs updates. A
commit that noise put on the wrong side is therefore not lost: later runs bring the search back.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from laptime.core import progress
from laptime.core.text import counted
from laptime.experiments.bench import Bench, Broken
from laptime.experiments.comparison import Comparison
from laptime.experiments.samples import Pair
from laptime.experiments.symptoms import Symptom

PROBE = "probe"

# A fresh A/B checks the result, so this sets only how often one is wasted.
_SURE_ENOUGH = 0.97
# Setting a commit up can cost far more than running it. So the search stays with one until one
# side of it is this likely.
_CLEAR = 0.9
# A commit whose runs cannot show the symptom this many times in a row is stepped around.
_TRIES = 2

Gap = tuple[int, int]
"""Two commits' places in the line, with none between them that can be run."""


class Search:
    def __init__(self, bench: Bench, line: list[str], symptom: Symptom) -> None:
        """The first commit of the line lacks the symptom, and the last one has it."""
        self._bench, self._line, self._symptom = bench, line, symptom
        self._log_odds = np.zeros(len(line))
        self._log_odds[0] = -np.inf
        self._skipped: set[int] = set()
        self._pair_count = 0
        for place in range(1, len(line) - 1):
            for pair in self._probe(place).pairs:
                self._count(place, pair)

    def narrow(self) -> Gap:
        """The likeliest gap, once it is sure enough or has had the pairs that a search may."""
        last = len(self._line) - 1
        while True:
            places = [place for place in range(last + 1) if place not in self._skipped]
            shares = self._shares()[places]
            likeliest = int(np.argmax(np.diff(shares)))
            is_sure = shares[likeliest + 1] - shares[likeliest] >= _SURE_ENOUGH
            if is_sure or self._pair_count >= self._bench.budget.max_pairs:
                gap = places[likeliest], places[likeliest + 1]
                if all(place in (0, last) or self._can_run(place) for place in gap):
                    return gap
            else:
                self._measure(places[1 + int(np.argmin(np.abs(shares[1:-1] - 0.5)))])

    def _measure(self, place: int) -> None:
        probe = self._probe(place)
        likely = np.diff(self._shares()) > (1 - _SURE_ENOUGH) / len(self._line)
        left = counted(int(likely.sum()), "candidate")
        progress.report(f"Trying {probe.head[:12]}", state=f"{left} left")
        if not self._can_run(place):
            return
        while self._pair_count < self._bench.budget.max_pairs:
            try:
                self._bench.measure_pair(probe)
            except Broken as error:
                if error.commit != probe.head:
                    raise
                self._skip(place, str(error))
                return
            self._count(place, probe.pairs[-1])
            recent = probe.pairs[-_TRIES:]
            if len(recent) == _TRIES and not any(self._symptom.can_show(p.head) for p in recent):
                self._skip(place, self._lack(place))
                return
            if not 1 - _CLEAR < self._shares()[place] < _CLEAR:
                return

    def _count(self, place: int, pair: Pair) -> None:
        self._log_odds[: place + 1] += self._symptom.log_odds(pair)
        self._pair_count += 1

    def _can_run(self, place: int) -> bool:
        """Sets the commit up. If its first run cannot show the symptom, another gets the chance."""
        machine, commit, can_show = self._bench.machine, self._line[place], self._symptom.can_show
        self._bench.check_time()
        try:
            if can_show(machine.prepare(commit)) or can_show(machine.run(commit)):
                return True
            self._skip(place, self._lack(place))
        except Broken as error:
            self._skip(place, str(error))
        return False

    def _lack(self, place: int) -> str:
        return f"There is no result for {self._symptom.series.name} at {self._line[place][:12]}."

    def _skip(self, place: int, reason: str) -> None:
        progress.log.warning("%s The search steps around it.", reason.partition("\n")[0])
        self._skipped.add(place)

    def _probe(self, place: int) -> Comparison:
        return self._bench.comparison(PROBE, self._line[0], self._line[place])

    def _shares(self) -> NDArray[np.float64]:
        """For each commit, the probability that it has the symptom."""
        return np.asarray(np.cumsum(special.softmax(self._log_odds)))
