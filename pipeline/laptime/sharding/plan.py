"""A plan, and its file."""

import hashlib
import heapq
import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from laptime.core.errors import LaptimeError

VERSION = 1


class Item(NamedTuple):
    """A test file, or one piece of it."""

    name: str
    predicted_s: float
    serial: bool = False
    piece: int = 1
    pieces: int = 1
    tests: tuple[str, ...] = ()
    """The classes and tests of this piece. The file's other tests are dealt by hash."""


@dataclass(frozen=True)
class Slot:
    item: Item
    lane: int
    """From 1. A serial item takes every lane, and is 0."""
    start_s: float


def schedule(items: Iterable[Item], lanes: int, start_s: float = 0) -> list[Slot]:
    """How a shard runs: serial items one after another, then each other on the first free lane."""
    slots, now = [], start_s
    items = list(items)
    for item in items:
        if item.serial:
            slots.append(Slot(item, 0, now))
            now += item.predicted_s
    free = [(now, lane) for lane in range(1, lanes + 1)]
    for item in items:
        if not item.serial:
            free_s, lane = free[0]
            heapq.heapreplace(free, (free_s + item.predicted_s, lane))
            slots.append(Slot(item, lane, free_s))
    return slots


@dataclass(frozen=True)
class Shard:
    items: list[Item]
    """In the order that they start."""
    predicted_s: float


@dataclass(frozen=True)
class Plan:
    shards: list[Shard]
    lanes: int
    shard_cost_s: float = 0
    """What each shard spends before its first item. Its predicted time includes that."""

    @property
    def predicted_s(self) -> float:
        return max(shard.predicted_s for shard in self.shards)

    @cached_property
    def _body(self) -> dict[str, Any]:
        shards = [
            {
                "index": index,
                "predicted_s": round(shard.predicted_s, 3),
                "items": [_item_json(item) for item in shard.items],
            }
            for index, shard in enumerate(self.shards, start=1)
        ]
        head = {"predicted_s": round(self.predicted_s, 3), "lanes": self.lanes}
        cost = {"shard_cost_s": round(self.shard_cost_s, 3)} if self.shard_cost_s else {}
        return {**head, **cost, "shards": shards}

    @cached_property
    def plan_id(self) -> str:
        return hashlib.sha256(json.dumps(self._body).encode()).hexdigest()[:12]

    def to_json(self) -> str:
        return (
            json.dumps({"version": VERSION, "plan_id": self.plan_id, **self._body}, indent=1) + "\n"
        )

    @classmethod
    def read(cls, path: Path) -> "Plan":
        try:
            stored = json.loads(path.read_bytes())
            if stored["version"] > VERSION:
                raise LaptimeError(f"{path} was made by a newer laptime. Upgrade laptime.")
            shards = [
                Shard([_read_item(item) for item in shard["items"]], shard["predicted_s"])
                for shard in stored["shards"]
            ]
            lanes = max(int(stored.get("lanes", 1)), 1)
            return cls(shards, lanes, float(stored.get("shard_cost_s", 0)))
        except (ValueError, KeyError, TypeError) as error:
            raise LaptimeError(f"{path} is not a plan file ({error!r}).") from error


def _item_json(item: Item) -> dict[str, Any]:
    return {
        "name": item.name,
        "piece": item.piece,
        "pieces": item.pieces,
        "serial": item.serial,
        "predicted_s": round(item.predicted_s, 3),
        **({"tests": item.tests} if item.tests else {}),
    }


def _read_item(stored: dict[str, Any]) -> Item:
    seconds = float(stored["predicted_s"])
    if not (isinstance(stored["name"], str) and 0 <= seconds < math.inf):
        raise ValueError("an item needs a name and a time")
    return Item(**{**stored, "predicted_s": seconds, "tests": tuple(stored.get("tests", ()))})
