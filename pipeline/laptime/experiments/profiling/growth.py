"""Which functions grew between two sets of profiles, and whether that clears the noise.

The two runs of a pair come in random order. So if the commits are alike, each pair's differences
are as likely as their opposites. Flipping them at random shows how far the luckiest of all
functions gets by chance, and only what goes further is named.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from laptime.archive.experiments import Grown, StackTimes
from laptime.core.masking import masked
from laptime.core.text import valid_text
from laptime.formats.profiles.profile import Frame, Function, Profile, Stack

LOOKS = (8, 12, 18, 28)
"""The numbers of pairs after which the profiles are judged."""
# The chance that one look finds a cause in identical code. Once one has, other rows need less.
_ERROR_RATE, _FURTHER_ERROR_RATE = 0.005, 0.05
_FLIPS = 4000
# Growth under this share of the whole is not worth a row, and noise is taken to be at least this.
_LEAST_SHARE, _LEAST_NOISE_SHARE = 0.02, 0.002
# Growth that is spread thinly is also given for the function where it begins: of those that hold
# this share of it, the outermost that grew about as steeply as any.
_HOLDING_SHARE, _ALIKE_SHARE = 0.6, 0.95
_MOST_ROWS, _MOST_STACKS = 20, 300

_Table = NDArray[np.float64]


@dataclass(frozen=True)
class Source:
    """What is known of the code at the later commit."""

    is_own: Callable[[Frame], bool] = lambda frame: bool(frame.file)
    is_edited: Callable[[Frame], bool] = lambda _: False
    is_named: Callable[[Frame], bool] = lambda _: False


class Profiles:
    """The same number of profiles at each of two commits, pair by pair."""

    def __init__(self, before: Sequence[Profile], after: Sequence[Profile]) -> None:
        self._sides = (before, after)
        self._stacks = _mean(profile.seconds for profile in after), _mean(x.seconds for x in before)
        # Where each function spends most, at the later commit if it is there.
        self._heaviest: dict[Function, Stack] = {}
        for seconds in self._stacks:
            for stack in sorted(seconds, key=seconds.__getitem__, reverse=True):
                for depth, frame in enumerate(stack, start=1):
                    self._heaviest.setdefault(frame.function, stack[:depth])
        self._column = {function: at for at, function in enumerate(self._heaviest)}
        # By side, pair, own time or that with callees, and function.
        self._seconds = np.array([[self._times(each) for each in side] for side in self._sides])
        self._growth = (self._seconds[1] - self._seconds[0]).mean(axis=0)
        self.total_s = tuple(float(side[:, 0].sum() / len(before)) for side in self._seconds)

    def grown(self, source: Source) -> list[Grown]:
        """Largest growth first, and none unless something clears the noise."""
        is_large = self._growth >= _LEAST_SHARE * self.total_s[0]
        chances = self._chances()
        if not (is_large & (chances <= _ERROR_RATE)).any():
            return []
        counts = is_large & (chances <= _FURTHER_ERROR_RATE)
        whole = self._with_callees(counts[1], source)
        own = set(np.flatnonzero(counts[0]).tolist()) - whole
        return self._rows(own, whole, source)[:_MOST_ROWS]

    def every_function(self) -> list[Grown]:
        """For two single profiles, whose noise is unknown."""
        source, has_grown = Source(), self._growth[1] > 0
        whole = self._with_callees(has_grown, source)
        own = set(np.flatnonzero(self._seconds[:, :, 0].any(axis=(0, 1))).tolist()) - whole
        return self._rows(own, whole, source)

    def stacks(self) -> list[StackTimes]:
        """For a flame graph. A light stack's time goes to its nearest caller that is kept."""
        after, before = (_by_names(seconds) for seconds in self._stacks)
        weights = defaultdict[tuple[str, ...], float](float)
        for names in before.keys() | after.keys():
            for depth in range(1, len(names) + 1):
                weights[names[:depth]] += before.get(names, 0) + after.get(names, 0)
        kept = set(sorted(weights, key=lambda names: (-weights[names], names))[:_MOST_STACKS])
        times = defaultdict[tuple[str, ...], list[float]](lambda: [0, 0])
        for side, seconds in enumerate((before, after)):
            for names, value in seconds.items():
                while names and names not in kept:
                    names = names[:-1]
                times[names or ("(others)",)][side] += value
        return [
            StackTimes(frames=list(map(_text, names)), before_s=before_s, after_s=after_s)
            for names, (before_s, after_s) in sorted(times.items())
        ]

    def _times(self, profile: Profile) -> _Table:
        times = np.zeros((2, len(self._column)))
        for stack, seconds in profile.seconds.items():
            times[0, self._column[stack[-1].function]] += seconds
            times[1, list({self._column[frame.function] for frame in stack})] += seconds
        return times

    def _chances(self) -> _Table:
        """That luck alone would take any function as far as each of these."""
        count = len(self._sides[0])
        differences = (self._seconds[1] - self._seconds[0]).reshape(count, -1)
        # A few pairs can agree by chance, but a count of samples is never steadier than Poisson's.
        sample_s = max(profile.sample_s for profile in self._sides[1])
        levels = self._seconds.mean(axis=(0, 1)).reshape(-1)
        floor = np.sqrt(levels * sample_s / count) / 2 + _LEAST_NOISE_SHARE * sum(self.total_s) / 2
        squares = (differences**2).mean(axis=0)

        def scores(signs: _Table) -> _Table:
            means = signs @ differences / count
            errors = np.sqrt(np.maximum(squares - means**2, 0) / max(count - 1, 1))
            return np.asarray(means / (errors + floor + np.finfo(float).tiny))

        flips = np.random.default_rng(0).choice([-1.0, 1.0], (_FLIPS // 100, 100, count))
        luckiest = np.sort(np.concatenate([scores(some).max(axis=1, initial=0) for some in flips]))
        reached = np.searchsorted(luckiest, scores(np.ones((1, count)))[0] * (1 - 1e-9))
        return np.asarray(1 - reached / _FLIPS).reshape(2, -1)

    def _with_callees(self, has_grown: NDArray[np.bool_], source: Source) -> set[int]:
        """The functions that are best given with all that they call."""
        stacks = list(self._heaviest.values())
        grown = [int(at) for at in np.flatnonzero(has_grown)]
        # torch's operators call others, and users know the outermost.
        chosen = {
            at
            for at in grown
            if [frame for frame in stacks[at] if frame.is_operator] == [stacks[at][-1]]
        }
        if chosen or not grown:
            return chosen
        chosen = {at for at in grown if source.is_edited(stacks[at][-1])}
        # A new wrapper grows by all that it wraps, which is more than the whole did.
        most = min(self._growth[1, grown].max(), abs(self._growth[0].sum())) * _HOLDING_SHARE
        depth = max((len(stacks[at]) for at in chosen if self._growth[1, at] >= most), default=0)
        holding = np.flatnonzero(self._growth[1] >= most).tolist()
        holders = [at for at in holding if len(stacks[at]) > depth and at not in chosen]
        # A function and its only caller look alike in a profile, but the commit may name one.
        named = [at for at in holders if source.is_named(stacks[at][-1])]
        is_thin = self._growth[0].max() < most
        if holders := named or [at for at in holders if is_thin and has_grown[at]]:
            # What is called more often grows in the same proportion as all that it calls.
            shares = self._growth[1, holders] / self._seconds[1, :, 1].mean(axis=0)[holders]
            steepest = np.compress(shares >= _ALIKE_SHARE * shares.max(), holders)
            chosen.add(int(min(steepest, key=lambda at: len(stacks[at]))))
        return chosen

    def _rows(self, own: Iterable[int], whole: Iterable[int], source: Source) -> list[Grown]:
        stacks, means = list(self._heaviest.values()), self._seconds.mean(axis=1)
        calls = [_calls(side) for side in self._sides]
        rows, has_calls = [], any(calls)
        for kind, at in (*((0, at) for at in own), *((1, at) for at in whole)):
            frame = stacks[at][-1]
            callers = [each for each in stacks[at] if source.is_own(each)]
            placed = frame if frame.file or not callers else callers[-1]
            place = placed.file + (f":{placed.line}" if placed.line else "")
            counts = [round(side[frame.function], 3) if has_calls else None for side in calls]
            rows.append(
                Grown(
                    name=_text(frame.name),
                    before_s=means[0, kind, at],
                    after_s=means[1, kind, at],
                    place=_text(place if placed is frame else f"{place} in {placed.name}"),
                    calls_before=counts[0],
                    calls_after=counts[1],
                    is_edited=source.is_edited(placed),
                    includes_callees=bool(kind and (means[:, 1, at] > means[:, 0, at]).any()),
                )
            )
        return sorted(rows, key=lambda x: (x.before_s - x.after_s, not x.includes_callees, x.name))


def _mean(values: Iterable[Mapping[Stack, float]]) -> dict[Stack, float]:
    sums, tables = defaultdict[Stack, float](float), list(values)
    for table in tables:
        for stack, value in table.items():
            sums[stack] += value / len(tables)
    return sums


def _calls(profiles: Sequence[Profile]) -> dict[Function, float]:
    calls = defaultdict[Function, float](float)
    for stack, count in _mean(profile.calls for profile in profiles).items():
        # One of torch's operators may hand its work to another overload of itself.
        if stack and not (stack[-1].is_operator and stack[-2:-1] == stack[-1:]):
            calls[stack[-1].function] += count
    return calls


def _by_names(seconds: Mapping[Stack, float]) -> dict[tuple[str, ...], float]:
    sums = defaultdict[tuple[str, ...], float](float)
    for stack, value in seconds.items():
        sums[tuple(frame.name for frame in stack)] += value
    return dict(sums)


def _text(name: str) -> str:
    return masked(valid_text(name))
