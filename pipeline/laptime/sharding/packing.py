"""Deals items to shards, longest first, each to the first lane that falls free in any shard."""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from laptime.sharding.plan import Item, Plan, Shard

# Items beyond this many for each lane are too short to decide how serial work is best spread.
_DECISIVE_ITEMS_PER_LANE = 8
_SPREADS_TRIED = 6
# An even spread suffers least when a forecast is off, so another must be clearly better.
_SPREAD_ALLOWANCE = 1.02


def pack(items: Sequence[Item], shard_count: int, lanes: int, shard_s: float = 0) -> Plan:
    """`items` must come in an order that does not vary: it breaks ties."""
    serial = [item for item in items if item.serial]
    others = [item for item in items if not item.serial]
    for group in (serial, others):
        group.sort(key=attrgetter("predicted_s"), reverse=True)
    spread = _best_spread(serial, others, shard_count, lanes)
    dealt = _deal(serial, others, shard_count, lanes, spread)
    # A shard with nothing to run still starts, and collects every test.
    return Plan([Shard(s.items, s.predicted_s + shard_s) for s in dealt.shards], lanes, shard_s)


def _best_spread(serial: list[Item], others: list[Item], shard_count: int, lanes: int) -> int:
    """How many shards take serial work. It delays every lane, and so any long item after it."""
    if not serial or not others:
        return shard_count
    serial_s = sum(item.predicted_s for item in serial)
    ideal_s = (serial_s + sum(item.predicted_s for item in others) / lanes) / shard_count
    fewest = min(math.ceil(serial_s / ideal_s) if ideal_s else 1, shard_count)
    step = max(1, (shard_count - fewest) // _SPREADS_TRIED)
    decisive = others[: _DECISIVE_ITEMS_PER_LANE * shard_count * lanes]
    times: dict[int, float] = {}
    for spread in sorted({shard_count, *range(max(fewest - 1, 1), shard_count, step)}):
        times[spread] = max(
            _deal(serial, decisive, shard_count, lanes, spread).predicted_s, ideal_s
        )
    return max(
        s for s, time_s in times.items() if time_s <= min(times.values()) * _SPREAD_ALLOWANCE
    )


def _deal(
    serial: list[Item], others: list[Item], shard_count: int, lanes: int, spread: int
) -> Plan:
    shards: list[list[Item]] = [[] for _ in range(shard_count)]
    ends = [0.0] * shard_count
    _fill([(0.0, shard, shard) for shard in range(spread)], serial, shards, ends)
    free = [
        (ends[shard], lane * shard_count + shard, shard)
        for lane in range(lanes)
        for shard in range(shard_count)
    ]
    _fill(sorted(free), others, shards, ends)
    return Plan([Shard(items, end_s) for items, end_s in zip(shards, ends, strict=True)], lanes)


def _fill(
    free: list[tuple[float, int, int]],
    items: list[Item],
    shards: list[list[Item]],
    ends: list[float],
) -> None:
    """`free` is a heap of lanes: when each falls free, its number, and its shard."""
    shard_count = len({shard for *_, shard in free})
    file, held = "", Counter[int]()
    for item in items:
        busy = []
        if item.pieces > 1:
            # A file's pieces are all wrong together, so no shard takes more than its share.
            if item.name != file:
                file, held = item.name, Counter()
            share = math.ceil(item.pieces / shard_count)
            while held[free[0][2]] >= share and len(free) > 1:
                busy.append(heapq.heappop(free))
            held[free[0][2]] += 1
        start_s, lane, shard = free[0]
        heapq.heapreplace(free, (start_s + item.predicted_s, lane, shard))
        shards[shard].append(item)
        for passed_over in busy:
            heapq.heappush(free, passed_over)
    for end_s, _, shard in free:
        ends[shard] = max(ends[shard], end_s)
