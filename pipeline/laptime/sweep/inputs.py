"""The files that a sweep starts from: an inventory, a dismiss list, and shapes."""

from pathlib import Path
from typing import Any

import yaml

from laptime.archive.loads import Archive
from laptime.core import clock
from laptime.core.errors import BadInput, LaptimeError
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.core.schemas import OPERATORS
from laptime.core.settings.sweep import SweepSettings
from laptime.core.text import shown
from laptime.formats import reading
from laptime.formats.parsing.document import Document
from laptime.formats.sweeps import inventory
from laptime.sweep.worker.protocol import Operator

MAIN_REPO = "main"
_FLAGGEMS_SHAPES = "benchmark/core_shapes.yaml"


def read_inventory(
    home: Home, settings: SweepSettings, is_needed: bool
) -> dict[Operator, str | None]:
    """Each operator, with any reason to skip it. From the archive, so no run need come first."""
    archive = Archive(home)
    name = settings.inventory
    try:
        if name:
            document = Document(name, (home.root / Path(name).expanduser()).read_bytes(), Labels())
        else:
            loads = [x for x in archive.loads() if OPERATORS.name in x.row_counts]
            mine = [load for load in loads if load.labels.project == settings.project]
            if not mine and not is_needed:
                return {}
            if not mine:
                others = ", ".join(sorted({load.labels.project for load in loads}))
                raise LaptimeError(
                    f"The project {settings.project} has no inventory. Give --inventory FILE"
                    + (f", or --project with one of: {others}." if others else ".")
                )
            newest = max(mine, key=lambda load: (load.measured_on, load.arrived_at))
            name = newest.name
            document = Document(name, archive.content(newest), newest.labels)
        rows = reading.read(document, inventory.FORMAT, clock.today()).frames[OPERATORS].to_dicts()
    except BadInput as error:
        raise LaptimeError(f"{name}: {error}") from error
    return {
        Operator(r["op"], r["op_file"], r["repo"], r["file"] or "", r["op_names"] or ""): _skip(r)
        for r in rows
    }


def _skip(row: dict[str, Any]) -> str | None:
    if row["is_marked_skip"]:
        return "marked skip in the inventory"
    return "not collected, says the inventory" if row["is_collected"] is False else None


def read_dismissals(home: Home, settings: SweepSettings) -> dict[str, str]:
    """zl_bench's list: `op` or `repo:op` on each line, after a comment or before one."""
    if not settings.dismiss_file:
        return {}
    path = home.root / Path(settings.dismiss_file).expanduser()
    dismissals: dict[str, str] = {}
    above: list[str] = []
    follows_comment = False
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), start=1):
        key, _, comment = (part.strip() for part in line.partition("#"))
        if not key:
            above = [*(above if follows_comment else []), comment.strip("= ")] if comment else []
        elif reason := comment or " ".join(above).strip():
            dismissals[key if ":" in key else f"{MAIN_REPO}:{key}"] = reason
        else:
            raise LaptimeError(
                f"{path}, line {number}: give the reason for {shown(key)} after a #."
            )
        follows_comment = not key
    return dismissals


def read_shapes(home: Home, settings: SweepSettings) -> dict[str, Any]:
    """The user's shapes, in FlagGems' form."""
    if not settings.shapes:
        return {}
    path = home.root / Path(settings.shapes).expanduser()
    entries = _read_yaml(path)
    for key, entry in entries.items():
        if settings.runner == "torch" and not _is_shape_list(entry.get("shapes")):
            raise LaptimeError(
                f"{path}: {shown(key)}: write shapes as lists of sizes, such as [[64, 64]]."
            )
    return entries


def over_flaggems_shapes(entries: dict[str, Any], directory: Path) -> dict[str, Any]:
    """A shape file replaces FlagGems' own, whose defaults do not fit matrix products."""
    return _read_yaml(directory / _FLAGGEMS_SHAPES) | entries if entries else {}


def _read_yaml(path: Path) -> dict[str, Any]:
    try:
        entries = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise LaptimeError(f"{path}: {error}") from error
    if not isinstance(entries, dict):
        raise LaptimeError(f"{path}: expected operators or families, each with its shapes.")
    return {str(key): e if isinstance(e, dict) else {"shapes": e} for key, e in entries.items()}


def _is_shape_list(shapes: Any) -> bool:
    return (
        isinstance(shapes, list)
        and bool(shapes)
        and all(
            isinstance(s, list) and s and all(type(n) is int and n > 0 for n in s) for s in shapes
        )
    )
