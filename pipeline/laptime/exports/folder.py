"""Writes the exports of every project into a folder."""

import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from laptime.core.files import write_atomically, write_json
from laptime.core.settings import Settings
from laptime.exports.durations import Stamps, write_durations
from laptime.exports.lists import list_files
from laptime.exports.marts import mart_names, write_mart
from laptime.exports.plans import plan_files
from laptime.exports.summary import summary_file
from laptime.gates.main.summary_file import NAME as SUMMARY
from laptime.sharding.configured import make_plans
from laptime.warehouse.published import Database, projects

WRITTEN = ".written.json"
"""Lists what laptime wrote in a folder, so that it removes nothing else."""


@dataclass(frozen=True)
class Kept:
    """What one export leaves for the next, so that it need not make everything again."""

    stamps: Stamps
    summaries: Path


def write_files(folder: Path, files: Mapping[str, str]) -> list[Path]:
    for name, text in files.items():
        write_atomically(folder / name, text)
    return [folder / name for name in files]


def export_project(
    database: Database, settings: Settings, project: str, folder: Path, kept: Kept | None = None
) -> list[Path]:
    written = write_files(folder, list_files(database, project))
    if written:
        written += write_durations(database, project, folder, kept.stamps if kept else Stamps())
    summary = summary_file(database, settings, project, kept.summaries / project if kept else None)
    write_atomically(folder / SUMMARY, summary.to_bytes())
    written.append(folder / SUMMARY)
    configured = [wanted for wanted in settings.plans if wanted.project == project]
    for wanted, plan in make_plans(database, configured).items():
        written += write_files(folder / "plans" / wanted.name, plan_files(plan))
    return written


def export_everything(
    database: Database, settings: Settings, folder: Path, kept: Kept | None = None
) -> list[Path]:
    """Also removes what an earlier call wrote and this one does not, such as a dropped plan."""
    written = []
    # A project that has no results yet gets a summary too, so that its first day has a gate.
    for project in sorted({*projects(database), *settings.projects}):
        written += export_project(database, settings, project, folder / project, kept)
    written += export_marts(database, settings, folder)
    for pieces in kept.summaries.glob("*") if kept else ():
        if folder / pieces.name / SUMMARY not in written:
            shutil.rmtree(pieces)

    names = [path.relative_to(folder).as_posix() for path in written]
    with suppress(FileNotFoundError, ValueError):
        for name in set(written_names(folder)) - set(names):
            (folder / name).unlink(missing_ok=True)
            with suppress(OSError):
                os.removedirs((folder / name).parent)
    write_json(folder / WRITTEN, names)
    return written


def export_marts(database: Database, settings: Settings, folder: Path) -> list[Path]:
    names = mart_names(database, settings.exports.marts)
    paths = [folder / f"{name}.{settings.exports.format}" for name in names]
    for name, path in zip(names, paths, strict=True):
        write_mart(database, name, None, path)
    return paths


def written_names(folder: Path) -> list[str]:
    """What `export_everything` last wrote there."""
    return list(json.loads((folder / WRITTEN).read_bytes()))


def is_whole(folder: Path) -> bool:
    """Whether all that `export_everything` last wrote there is still there."""
    try:
        return all((folder / name).exists() for name in written_names(folder))
    except (OSError, ValueError):
        return False
