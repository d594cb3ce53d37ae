"""Refuses files of two runs. Pooled, one run's times would hide the other's."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from laptime.core.errors import LaptimeError
from laptime.core.text import shown
from laptime.gates.run.results import RUN_SPAN, Run

# Shards share a little, such as a common kernel. Files that share more than this share of the
# smaller one have measured the same things twice.
_REPEATED_SHARE = 0.5


@dataclass(frozen=True)
class Part:
    """What one file says of the run that it belongs to."""

    file: str
    run: Run
    scopes: frozenset[tuple[str, ...]]
    values: Mapping[Hashable, float | None]
    """By series, or by test."""
    may_repeat: bool = False
    """Whether one run can have several such files of the same things, as of retries or ranks."""
    is_retry: bool = False


def check_one_run(parts: Sequence[Part]) -> None:
    for one, other, difference in (*_differing_labels(parts), *_repeats(parts)):
        raise LaptimeError(
            f"{one.file} and {other.file} are of two runs: {difference}. Together, one would hide "
            "the other. Name the files of one run, or see two side by side with `laptime diff A B`."
        )


def _differing_labels(parts: Sequence[Part]) -> Iterator[tuple[Part, Part, str]]:
    distinct = list({(part.run.id, part.run.commit, part.scopes): part for part in parts}.values())
    for index, later in enumerate(distinct):
        for earlier in distinct[:index]:
            if difference := _difference(earlier, later):
                yield earlier, later, difference
                return


def _difference(one: Part, other: Part) -> str | None:
    first, second = one.run, other.run
    if first.commit and second.commit:
        if first.is_of_another_commit(second):
            return f"their commits are {shown(first.commit)} and {shown(second.commit)}"
        # Many CI systems give each job of one commit an id of its own.
        if one.scopes and other.scopes and one.scopes.isdisjoint(other.scopes):
            return None
    if first.id and second.id and first.id != second.id:
        return f"their ids are {shown(first.id)} and {shown(second.id)}"
    return None


def _repeats(parts: Sequence[Part]) -> Iterator[tuple[Part, Part, str]]:
    holders: dict[Hashable, list[int]] = defaultdict(list)
    for index, later in enumerate(parts):
        shared = Counter(holder for key in later.values for holder in holders[key])
        for holder, count in shared.items():
            earlier = parts[holder]
            is_repeat = count > _REPEATED_SHARE * min(len(earlier.values), len(later.values))
            if is_repeat and not _may_be_one_run(earlier, later):
                yield earlier, later, "they measure the same things again"
                return
        for key in later.values:
            holders[key].append(index)


def _may_be_one_run(one: Part, other: Part) -> bool:
    if one.is_retry or other.is_retry:
        return True
    if abs(one.run.at - other.run.at) > RUN_SPAN:
        return False
    is_copy = all(other.values.get(key, value) == value for key, value in one.values.items())
    return is_copy or bool(one.run.id and other.run.id) or (one.may_repeat and other.may_repeat)
