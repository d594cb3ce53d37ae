"""The order of a build with partitions, from dbt's manifest.

The project and the partitions take turns. Each model is built in the first turn of its own side in
which all of its parents are ready.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Any

from laptime.warehouse.build.lineage import Lineage


@dataclass(frozen=True)
class Stage:
    """One turn of the partitions."""

    name: str
    order: list[str]
    """Its models' ids, parents first."""
    models: list[str]
    earlier_models: list[str]
    reads: list[str]
    """The project's tables that this stage and the earlier ones read."""
    handed_on: dict[str, str]
    """The query for each of its tables that the project's models read."""

    @property
    def ids(self) -> set[str]:
        return set(self.order)


class Stages:
    def __init__(self, manifest: Mapping[str, Any], lineage: Lineage) -> None:
        self._lineage = lineage
        self._parents = manifest["parent_map"]
        self._children = manifest["child_map"]
        self._everywhere = self._tagged("everywhere")
        self.partition_ids = self._tagged("partition")
        self.partition_tables = set(map(self._table, self.partition_ids))
        # The project has the even turns, and the partitions have the odd ones.
        self._turns: dict[str, int] = {}
        for id in TopologicalSorter(self._parents).static_order():
            ready = max((self._turns[parent] for parent in self._parents[id]), default=0)
            self._turns[id] = ready + (ready % 2 != (id in self.partition_ids))
        turns = sorted({self._turns[id] for id in self.partition_ids})
        self._by_turn = {turn: self._stage(turn, len(turns)) for turn in turns}
        self.of_partitions = list(self._by_turn.values())

    def steps(self, ids: set[str], stale: set[str]) -> list[Stage | set[str]]:
        """A stage is built whole, after all that is stale before it. A set is one call of dbt."""
        for stage in reversed(self.of_partitions):
            if ids & stage.ids:
                ids = ids | (stale & self._lineage.upstream(stage.ids))
        steps: list[Stage | set[str]] = []
        for turn in sorted({self._turns[id] for id in ids}):
            in_turn = {id for id in ids if self._turns[id] == turn}
            if turn in self._by_turn:
                steps.append(self._by_turn[turn])
            elif steps and isinstance(steps[-1], set):
                steps[-1] |= in_turn
            else:
                steps.append(in_turn)
        return steps

    def _stage(self, turn: int, count: int) -> Stage:
        ids = {id for id in self.partition_ids if self._turns[id] == turn}
        so_far = {id for id in self.partition_ids if self._turns[id] <= turn}
        own = ids | (self._parents_of(ids) & self._everywhere)
        built = so_far | (self._parents_of(so_far) & self._everywhere)
        handed_on = {}
        for id in sorted(id for id in ids if set(self._children[id]) - self.partition_ids):
            condition = self._lineage.nodes[id]["config"]["meta"].get("handed_on", "true")
            handed_on[self._table(id)] = f"from {self._table(id)} where {condition}"
        return Stage(
            name=f"{(turn + 1) // 2} of {count}",
            order=[id for id in self._turns if id in ids],
            models=self._lineage.names(own),
            earlier_models=self._lineage.names(built - own),
            reads=sorted(map(self._table, self._parents_of(so_far) - built)),
            handed_on=handed_on,
        )

    def _tagged(self, tag: str) -> set[str]:
        own = self._lineage.nodes.keys() - self._lineage.teams
        return {id for id in own if tag in self._lineage.nodes[id]["tags"]}

    def _parents_of(self, ids: Iterable[str]) -> set[str]:
        return {parent for id in ids for parent in self._parents[id]}

    def _table(self, id: str) -> str:
        return "{schema}.{name}".format_map(self._lineage.nodes[id])
