"""Filtering by owner."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from laptime.core.errors import LaptimeError
from laptime.core.text import shown
from laptime.warehouse.judging.summary import read_owners
from laptime.warehouse.published import has_mart

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Code hosts ignore the case, and people leave out the `@`.
OWNED_BY = """(
    $owner::varchar is null or list_contains(
        list_transform(owners, lambda owner: lower(ltrim(owner, '@'))), lower(ltrim($owner, '@'))
    )
)"""


def check_owner(database: "DuckDBPyConnection", project: str | None, owner: str | None) -> None:
    """A misspelt owner must not look like one with nothing to report."""
    if not owner:
        return
    rules = "from owner_rules where project = coalesce($project, project)"
    known = []
    if has_mart(database, "owner_rules"):
        if database.execute(
            f"{rules} and {OWNED_BY}", {"project": project, "owner": owner}
        ).fetchall():
            return
        sql = f"select distinct unnest(owners) {rules} order by all limit 30"
        known = [name for (name,) in database.execute(sql, {"project": project}).fetchall()]
    remedy = "Owners come from the CODEOWNERS in a project's `repository`: set that, and run."
    raise LaptimeError(
        f"There is no owner {shown(owner)}. "
        + (f"Owners: {', '.join(known)}." if known else remedy)
    )


def is_among(owner: str, owners: Collection[str]) -> bool:
    """As `OWNED_BY` has it."""
    return owner.lstrip("@").lower() in (other.lstrip("@").lower() for other in owners)


def owners_of(
    database: "DuckDBPyConnection", paths: Collection[tuple[str, str]]
) -> dict[tuple[str, str], list[str]]:
    """By project and path. The marts give owners to findings, but not to series."""
    by_project = {project: read_owners(database, project) for project in {p for p, _ in paths}}
    return {(project, path): by_project[project].of(path) for project, path in paths}
