"""The team's own models and tests: which have been edited, and which fail."""

import json
from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from laptime.core.files import write_json
from laptime.core.hashing import short_hash
from laptime.core.home import Home
from laptime.core.masking import masked
from laptime.warehouse.build.dbt import NodeResult
from laptime.warehouse.build.lineage import Lineage
from laptime.warehouse.build.project import DbtProject
from laptime.warehouse.load import raw

_DEFINITION = ("raw_code", "config", "description", "columns", "depends_on", "relation_name")
_SKIPPED = "It was not built, since something that it depends on failed."


def note_edits(work: DuckDBPyConnection, project: DbtProject, lineage: Lineage) -> bool:
    """Makes stale what has been edited, and what failed: the edit may have been its cure."""
    if raw.column(work, "select project_version from raw.build") == {project.folder.name}:
        return False
    all_macros = project.manifest["macros"].values()
    macros = [macro["macro_sql"] for macro in all_macros if macro["package_name"] == "team"]
    checksums = {
        id: short_hash(sorted(macros), [lineage.nodes[id][key] for key in _DEFINITION])
        for id in lineage.teams
    }
    sound = work.execute("select id, checksum from raw.team_nodes where failure is null").fetchall()
    work.execute("begin; delete from raw.team_nodes")
    for id, checksum in checksums.items():
        work.execute("insert into raw.team_nodes values (?, ?, null)", [id, checksum])
    # The project itself counts, so that a model that has only been deleted is unpublished.
    raw.note_edits(work, ["project", *(id for id, _ in checksums.items() - set(sound))])
    work.execute("update raw.build set project_version = ?", [project.folder.name])
    work.execute("commit")
    return True


def record(work: DuckDBPyConnection, results: Mapping[str, NodeResult]) -> None:
    for id, result in results.items():
        failure = None if result.has_passed else masked(result.message or _SKIPPED)
        work.execute("update raw.team_nodes set failure = ? where id = ?", [failure, id])


def failures(work: DuckDBPyConnection, project: DbtProject) -> list[str]:
    """A message for each file that cannot be parsed, and each model or test that has failed."""
    found = [(path, masked(cause)) for path, cause in project.unread.items()]
    for id, cause in work.execute("select id, failure from raw.team_nodes").fetchall():
        if cause and (node := project.manifest["nodes"].get(id)):
            path = node["original_file_path"].removeprefix("models/")
            found.append((f"models/{path} ({node['resource_type']} {node['name']})", cause))
    return [f"{place}: {cause}" for place, cause in sorted(found)]


def keep_failures(home: Home, messages: list[str]) -> None:
    """So that a run with nothing to build can still tell of them."""
    write_json(home.build / "team-failures.json", messages)


def kept_failures(home: Home) -> list[str]:
    try:
        return list(json.loads((home.build / "team-failures.json").read_bytes()))
    except (FileNotFoundError, ValueError):
        return []
