"""Each project's files, and its CODEOWNERS as rules that SQL can apply."""

import re
from collections.abc import Iterator
from functools import cache

from codeowners import MASK, CodeOwners
from duckdb import DuckDBPyConnection

from laptime.core import progress
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.repository import Repository
from laptime.core.schemas import Table
from laptime.core.schemas.bookkeeping import OWNER_RULES, REPOSITORY_FILES
from laptime.core.settings import Settings
from laptime.warehouse.load import raw
from laptime.warehouse.published import records

# GitLab's heading of a section, which may name the owners of its lines that have none.
_SECTION = re.compile(r"\^?\[([^\]]+)\](?:\[\d+\])?((?:\s+\S*@\S+)*)\s*")
_GLOB_PARTS = re.compile(r"\*\*/|\*+|\?|\[[^\]\\[]+\]|\\?.")


def rows(
    database: DuckDBPyConnection, home: Home, settings: Settings
) -> dict[Table, list[raw.Row]]:
    tables: dict[Table, list[raw.Row]] = {OWNER_RULES: [], REPOSITORY_FILES: []}
    for name, project in settings.projects.items():
        if not project.repository:
            continue
        try:
            repository = Repository(home, name, project)
            paths, (place, text) = repository.main_paths(), repository.code_owners()
        except LaptimeError:
            # Reading its commits gives the warning. These stay as they were.
            for table, found in tables.items():
                found += records(database, f"from raw.{table.name} where project = ?", [name])
            continue
        is_on_gitlab = "gitlab" in (repository.address() or "") or ".gitlab-ci.yml" in paths
        is_gitlabs = place.startswith(".gitlab/") or (
            not place.startswith(".github/") and (is_on_gitlab or _has_gitlabs_syntax(text))
        )
        tables[OWNER_RULES] += parse(name, text, is_gitlabs)
        tables[REPOSITORY_FILES] += ({"project": name, "path": path} for path in paths)
    return tables


def _has_gitlabs_syntax(text: str) -> bool:
    return any(_SECTION.fullmatch(line) or line.startswith("!") for line in text.splitlines())


def parse(project: str, text: str, is_gitlabs: bool) -> Iterator[raw.Row]:
    """Line by line, so that a faulty one harms only itself, as on GitHub."""
    section, section_owners = "", list[str]()
    for number, line in enumerate(text.splitlines(), start=1):
        line = line.partition(" #")[0].strip()
        if heading := _SECTION.fullmatch(line):
            section, section_owners = heading[1].lower() * is_gitlabs, heading[2].split()
        elif line and not line.startswith("#"):
            pattern, *words = re.split(r"(?<!\\)\s+", line)
            is_exclusion = is_gitlabs and pattern.startswith("!")
            try:
                regex = (
                    _as_on_gitlab(pattern[is_exclusion:]) if is_gitlabs else _as_on_github(pattern)
                )
                re.compile(regex)
            except (ValueError, re.error) as error:
                _warn(project, number, str(error))
                continue
            owners = [word for word in words if "@" in word] or section_owners
            yield {
                "project": project,
                "line": number,
                "pattern": pattern.replace("\\ ", " "),
                "regex": regex,
                "owners": "" if is_exclusion else " ".join(owners),
                "section": section,
                "is_exclusion": is_exclusion,
            }


def _as_on_github(pattern: str) -> str:
    [(regex, *_)] = CodeOwners(pattern).paths
    # The library hides spaces behind a mask, and DuckDB spells the end differently.
    return re.sub(r"\\Z(?=\|/\)$|$)", "$", regex.pattern.replace(MASK, " "))


def _as_on_gitlab(pattern: str) -> str:
    """Without a leading slash it matches at any depth, and only a closing one makes it a folder."""

    def translated(part: str) -> str:
        if part[0] == "[" and len(part) > 1:
            return part.replace("[!", "[^", 1)
        wildcards = {"**/": "(?:.*/)?", "?": "[^/]"}
        return wildcards.get(part) or ("[^/]*" if part[0] == "*" else re.escape(part[-1]))

    start, end = "^" if pattern.startswith("/") else "(?:^|/)", "" if pattern.endswith("/") else "$"
    return start + "".join(map(translated, _GLOB_PARTS.findall(pattern.removeprefix("/")))) + end


@cache
def _warn(project: str, line: int, cause: str) -> None:
    progress.log.warning(
        "Warning: line %d of CODEOWNERS in %s is left out: %s", line, project, cause
    )
