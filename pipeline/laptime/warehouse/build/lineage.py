"""Which models a change reaches, from dbt's manifest."""

from collections.abc import Iterable
from graphlib import TopologicalSorter
from typing import Any

from laptime.core.schemas import RUN_VERDICTS, SHARD_PLANS
from laptime.core.schemas.bookkeeping import CHANGES, LOADS, PLANS, UNPLACED_COMMITS
from laptime.warehouse.build.dbt import Manifest

Node = dict[str, Any]

EVERYTHING = "*"
PYTHON_MART_PARENTS = {
    SHARD_PLANS.name: ("shard_weights", "test_weights"),
    RUN_VERDICTS.name: (
        *("runs", "run_reports", "run_file_timings", "test_case_results", "test_failures"),
        *("kernel_timings", "measurements", "sweep_results", "sweep_measurements", "faults"),
        *("test_series", "kernel_series", "metric_series", "quarantined_tests", "owner_rules"),
        *("test_baselines", "kernel_baselines", "metric_baselines", "loads"),
        *("test_paths", "moved_tests"),
    ),
}
"""The marts that each of Python's marts reads."""


def source(table_name: str) -> str:
    return f"raw.{table_name}"


class Lineage:
    """Models go by their names, and raw tables by `source(name)`."""

    def __init__(self, manifest: Manifest) -> None:
        nodes = manifest["nodes"]
        self.models: dict[str, Node] = {
            node["name"]: node for node in nodes.values() if node["resource_type"] == "model"
        }
        self.tests: dict[str, list[Node]] = {name: [] for name in self.models}
        for node in nodes.values():
            if node["resource_type"] == "test":
                self.tests[nodes[node["attached_node"]]["name"]].append(node)
        names = {id: node["name"] for id, node in nodes.items()}
        names |= {id: source(node["name"]) for id, node in manifest["sources"].items()}
        self._parents = {
            name: {names[id] for id in node["depends_on"]["nodes"]}
            for name, node in self.models.items()
        }
        self._parents |= {name: set(parents) for name, parents in PYTHON_MART_PARENTS.items()}
        self._parents[SHARD_PLANS.name].add(source(PLANS.name))
        # A model looks in these only for the loads of the tables that it also reads, except for
        # the mart that lists them all. Those loads count as changed whenever these rows do.
        for parents in self._parents.values():
            parents -= {source(table.name) for table in (LOADS, CHANGES, UNPLACED_COMMITS)}
        self._parents["loads"].add(source(LOADS.name))
        order = TopologicalSorter(self._parents).static_order()
        self._order = [name for name in order if name in self._parents]

    def schema_of(self, name: str) -> str:
        return "marts" if name in PYTHON_MART_PARENTS else str(self.models[name]["schema"])

    def in_order(self, names: Iterable[str]) -> list[str]:
        """These models, each after its parents."""
        wanted = set(names)
        return [name for name in self._order if name in wanted]

    def reached_from(self, names: Iterable[str]) -> set[str]:
        """The models among these names, and all that depend on any of them."""
        reached = set(names)
        for name in self._order:
            if EVERYTHING in reached or self._parents[name] & reached:
                reached.add(name)
        return reached & self._parents.keys()
