"""Gives each of today's files to one shard.

Each shard works this out alone, so the answer depends only on the set of files and on the plan.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from laptime.sharding.names import Key, in_plan, key_of, plain
from laptime.sharding.packing import pack
from laptime.sharding.plan import Item, Plan


class Split(NamedTuple):
    shards: list[list[str]]
    """The names as they were given, in the order in which to start them."""
    new_count: int
    """Of the files that the plan lacks."""


def split(names: Iterable[str], shard_count: int, plan: Plan | None) -> Split:
    # The files of a Go package stay together. Two spellings of a path are one file.
    today = defaultdict[Key, dict[str, str]](dict)
    for name in sorted(names):
        today[key_of(name)].setdefault(plain(name), name)
    places = _places(plan, shard_count) if plan else {}
    known = {key: places[planned] for key, planned in in_plan(today, places).items()}

    shards: list[list[Key]] = [[] for _ in range(shard_count)]
    seconds = [0.0] * shard_count
    for place in sorted(known.values()):
        seconds[place.shard] += place.predicted_s
    # New files start first, since they may be long. Any odd ones go to the shortest shards.
    turns = sorted(range(shard_count), key=seconds.__getitem__)
    new = sorted(today.keys() - known.keys())
    for number, key in enumerate(new):
        shards[turns[number % shard_count]].append(key)
    for key in sorted(known, key=lambda key: (known[key], key)):
        shards[known[key].shard].append(key)
    return Split(
        [[name for key in shard for name in today[key].values()] for shard in shards],
        sum(len(today[key]) for key in new),
    )


class _Place(NamedTuple):
    shard: int
    position: int
    predicted_s: float


def _places(plan: Plan, shard_count: int) -> dict[Key, _Place]:
    return {
        key_of(item.name): _Place(number, position, item.predicted_s)
        for number, shard in enumerate(_with_whole_files(plan, shard_count).shards)
        for position, item in enumerate(shard.items)
    }


def _with_whole_files(plan: Plan, shard_count: int) -> Plan:
    """A runner that takes names cannot run a piece, so a plan with pieces is dealt again."""
    items = [item for shard in plan.shards for item in shard.items]
    if len(plan.shards) == shard_count and all(item.pieces == 1 for item in items):
        return plan
    seconds: dict[tuple[str, bool], float] = defaultdict(float)
    for item in items:
        seconds[item.name, item.serial] += item.predicted_s
    files = [Item(name, total_s, serial) for (name, serial), total_s in sorted(seconds.items())]
    return pack(files, shard_count, plan.lanes, plan.shard_cost_s)
