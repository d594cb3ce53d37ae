"""Which models and tests a change reaches, from dbt's manifest. Nodes go by dbt's own ids."""

from collections.abc import Iterable, Mapping
from typing import Any

EVERYTHING = "*"
_TEAM = "team"


def source(table_name: str) -> str:
    schema = "triage" if table_name == "acknowledgements" else "raw"
    return f"source.laptime.{schema}.{table_name}"


class Lineage:
    def __init__(self, manifest: Mapping[str, Any]) -> None:
        self._manifest = manifest
        self.nodes: dict[str, dict[str, Any]] = {
            id: node
            for id, node in manifest["nodes"].items()
            if node["config"]["materialized"] != "ephemeral"
        }
        """The models and tests that a build runs."""
        self.teams = {id for id, node in self.nodes.items() if node["package_name"] == _TEAM}
        """Those from the home's `models/`."""

    def downstream(self, ids: Iterable[str]) -> set[str]:
        """The nodes among these, and all that depend on any of them."""
        return self._reached(set(ids), self._manifest["child_map"])

    def upstream(self, ids: Iterable[str]) -> set[str]:
        return self._reached(set(ids), self._manifest["parent_map"])

    def names(self, ids: Iterable[str]) -> list[str]:
        return sorted(self.nodes[id]["name"] for id in ids)

    def _reached(self, ids: set[str], edges: Mapping[str, list[str]]) -> set[str]:
        if EVERYTHING in ids:
            return set(self.nodes)
        reached = set(ids)
        while ids := {other for id in ids for other in edges.get(id, ())} - reached:
            reached |= ids
        return reached & self.nodes.keys()
