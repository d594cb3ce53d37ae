"""A home's dbt project: the bundled one, with the team's own models as a package.

Each version of the two gets a folder in `build/dbt/`, so that an edit never reaches a build that
has begun.
"""

import json
import re
import shutil
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import duckdb

from laptime.core import progress
from laptime.core.errors import LaptimeError
from laptime.core.files import write_atomically
from laptime.core.hashing import short_hash
from laptime.core.home import Home
from laptime.core.installation import BUNDLED, PACKAGE, checksum, dbt_files
from laptime.core.lock import locked
from laptime.warehouse.build import dbt

_FILES, _FOLDERS = ("dbt_project.yml", "profiles.yml"), ("models", "macros", "tests")
_TEAMS_SUFFIXES = (".sql", ".py", ".yml", ".yaml", ".md")
PARTIAL_PARSE = "partial_parse.msgpack"


@dataclass(frozen=True)
class DbtProject:
    folder: Path
    manifest: dict[str, Any]
    unread: dict[str, str]
    """The team's files that dbt cannot parse, and why. They are left out."""

    @property
    def target(self) -> Path:
        return self.folder / "target"


@cache
def fingerprint() -> str:
    """Changes with anything of laptime's that decides what the databases hold."""
    folders = ("formats", "core/schemas", "sharding", "warehouse", "gates")
    code = [path for folder in folders for path in sorted((PACKAGE / folder).rglob("*.py"))]
    return short_hash(duckdb.__version__, checksum([*dbt_files(), *code]))


def team_files(home: Home) -> dict[str, bytes]:
    """By their paths from the home folder. Editors' hidden files are none of them."""
    paths = (path.relative_to(home.root) for path in sorted(home.models.rglob("*")))
    return {
        str(path): (home.root / path).read_bytes()
        for path in paths
        if path.suffix in _TEAMS_SUFFIXES
        and not any(part.startswith(".") for part in path.parts)
        and (home.root / path).is_file()
    }


def version_of(files: dict[str, bytes]) -> str:
    return short_hash(fingerprint(), BUNDLED, files)


def prepare(home: Home) -> DbtProject:
    """Parses the project, unless this version of it has been parsed."""
    files = team_files(home)
    folder = home.build / "dbt" / version_of(files)
    parsed = folder / "parsed.json"
    with _parse_lock(home):
        try:
            return DbtProject(folder, **json.loads(parsed.read_bytes()))
        except (FileNotFoundError, ValueError):
            progress.report("Reading the dbt project")
        lay_out(folder)
        unread = _parse(home, folder, files)
        manifest = json.loads((folder / "target/manifest.json").read_bytes())
        write_atomically(parsed, json.dumps({"manifest": manifest, "unread": unread}))
    return DbtProject(folder, manifest, unread)


def remove_others(home: Home, project: DbtProject) -> None:
    """Call this under the writer's lock."""
    with _parse_lock(home):
        for path in set(project.folder.parent.iterdir()) - {project.folder}:
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _parse_lock(home: Home) -> AbstractContextManager[int]:
    return locked(home.build / "parse.lock", "another process to read the dbt project")


def lay_out(folder: Path) -> None:
    """The bundled project, where its profile finds the databases two folders up."""
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "target").mkdir(parents=True)
    for name in _FILES:
        shutil.copyfile(BUNDLED / name, folder / name)
    for name in _FOLDERS:
        (folder / name).symlink_to(BUNDLED / name)


def _parse(home: Home, folder: Path, files: dict[str, bytes]) -> dict[str, str]:
    """dbt stops at the first file that it cannot parse, so those are left out one after another."""
    unread = {}
    for name, content in files.items():
        if name.endswith((".sql", ".py")) and not re.fullmatch(r"[\w-]+", Path(name).stem, re.A):
            unread[name] = "Rename it with only ASCII letters, digits, hyphens and underscores."
        try:
            content.decode()
        except UnicodeDecodeError:
            unread[name] = "It is not in UTF-8, which is all that dbt reads."
    # Unlike `parse`, this also finds models that refer to each other in a circle.
    line = [*dbt.command(home, folder, folder / "target", opens_databases=False), "ls", "--quiet"]
    while True:
        left = files.keys() - unread
        _install(folder / "dbt_packages/team", {name: files[name] for name in left})
        try:
            dbt.invoke(line)
            return unread
        except LaptimeError as error:
            if not left:
                raise
            unread |= dict.fromkeys(_named_in(str(error), left) or left, str(error))


def _install(package: Path, files: dict[str, bytes]) -> None:
    shutil.rmtree(package, ignore_errors=True)
    if not files:
        return
    for name, content in files.items():
        # dbt wants tests and macros beside the models, and not among them.
        path = package / re.sub(r"^models/(?=(tests|macros)/)", "", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    shutil.copyfile(BUNDLED / "team_project.yml", package / "dbt_project.yml")


def _named_in(message: str, names: set[str]) -> set[str]:
    words = set(re.findall(r"[\w.-]*\w", message))
    by_file = {name for name in names if Path(name).name in words}
    return by_file or {name for name in names if f"model.team.{Path(name).stem}" in words}
