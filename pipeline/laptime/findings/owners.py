"""Filtering by owner."""

from collections.abc import Collection

from laptime.core.errors import LaptimeError
from laptime.core.tabular import Record
from laptime.core.text import counted, shown, some_of
from laptime.gates.main.summarising import read_owners
from laptime.warehouse.judging.main_marts import MainMarts
from laptime.warehouse.published import Database

# Code hosts ignore the case, and people leave out the `@`.
OWNED_BY = """(
    $owner::varchar is null or list_contains(
        list_transform(owners, lambda owner: lower(ltrim(owner, '@'))), lower(ltrim($owner, '@'))
    )
)"""
_NOT_FOUND = """
    select distinct project, test_file from test_paths
    semi join (from shard_weights where basis = 'job_config')
        using (project, job, config, test_file)
    where project = coalesce(?, project) and path is null order by all
"""


def check_owner(database: Database, project: str | None, owner: str | None) -> list[str]:
    """A misspelt owner must not look like one with nothing to report. Returns any warning."""
    if not owner:
        return []
    rules = "from owner_rules where project = coalesce($project, project)"
    if database.execute(f"{rules} and {OWNED_BY}", {"project": project, "owner": owner}).fetchall():
        files = [name for _, name in database.execute(_NOT_FOUND, [project]).fetchall()]
        lack = f"{counted(len(files), 'test file')} cannot be found in the repository"
        return [f"Warning: {lack}, so no owner is known for: {some_of(files)}"] if files else []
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


def with_owners(database: Database, series: list[Record]) -> list[Record]:
    """The marts give owners to findings, but not to series. A test's `scope` is its job."""
    projects = {row["project"] for row in series}
    by_project = {name: read_owners(MainMarts(database, name)) for name in projects}

    def owners(row: Record) -> list[str]:
        known = by_project[row["project"]]
        if row["kind"] == "test":
            return known.of_test_file(row["scope"][0], row["scope"][1], row["path"])
        return known.of(row["path"])

    return [{**row, "owners": owners(row)} for row in series]
