"""What projects' repositories say of the commits that results name."""

from functools import cache

from duckdb import DuckDBPyConnection

from laptime.core import progress
from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.repository import Repository
from laptime.core.schemas import Table
from laptime.core.schemas.bookkeeping import KERNEL_COMMITS, TEST_COMMITS
from laptime.core.settings import Settings
from laptime.warehouse.load import raw
from laptime.warehouse.published import records

_NAMED_IN = {
    TEST_COMMITS: "raw.loads",
    KERNEL_COMMITS: """(
        select project, commit from raw.kernel_timings
        union all
        select project, commit from raw.measurements
        union all
        select project, commit from raw.sweep_results
    )""",
}


def rows(
    database: DuckDBPyConnection, home: Home, settings: Settings
) -> dict[Table, list[raw.Row]]:
    tables: dict[Table, list[raw.Row]] = {table: [] for table in _NAMED_IN}
    for name, project in settings.projects.items():
        if not project.repository:
            continue
        own = f"where project = {raw.literal(name)} and commit is not null"
        for table, results in _NAMED_IN.items():
            named = raw.column(database, f"select distinct commit from {results} {own}")
            try:
                found = Repository(home, name, project).main_commits(named)
            except LaptimeError as error:
                # Without its order, an open finding could pass for recovered.
                _warn(name, str(error))
                tables[table] += records(database, f"from raw.{table.name} {own}")
                continue
            tables[table] += (
                {**vars(commit), "project": name, "commit": label, "commit_hash": commit.hash}
                for label, commit in found.items()
            )
    return tables


@cache
def _warn(project: str, cause: str) -> None:
    """Once, though a run asks for these rows several times."""
    progress.log.warning(
        "Warning: the repository of %s cannot be read, so its new commits are ordered by time. %s",
        project,
        cause,
    )
