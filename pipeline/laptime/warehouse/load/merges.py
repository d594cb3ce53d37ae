"""Results of a merge queue, or of a commit with no branch, are main's once their commit is."""

from collections import defaultdict
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from laptime.core.errors import LaptimeError
from laptime.core.home import Home
from laptime.core.labels import UNPLACED
from laptime.core.repository import Repository
from laptime.core.schemas import TABLES, TEST_CASES
from laptime.core.settings import Settings
from laptime.warehouse.load import changes, raw
from laptime.warehouse.published import records

_RESULTS = " union all ".join(
    f"select '{table.name}' as table_name, load_id, project, branch, commit from "
    + ("raw.loads where table_name = 'test_cases'" if table is TEST_CASES else f"raw.{table.name}")
    for table in TABLES.values()
    if "commit" in table.column_names
)
_UNPLACED = f"""
    from (select distinct * from ({_RESULTS}) where branch is not null)
    where regexp_matches(branch, {raw.literal(UNPLACED)})
"""
_OF_MAIN = f"""
    select distinct commit from ({_RESULTS})
    where project = ? and commit is not null and (branch is null or list_contains(?, branch))
"""
_MERGED = "select project, branch, commit from raw.unplaced_commits where is_on_main"


def rows(database: DuckDBPyConnection, home: Home, settings: Settings) -> list[raw.Row]:
    """A commit is on main if the repository says so, or if a result of main names it."""
    by_project = defaultdict(list)
    for row in records(database, f"select distinct project, branch, commit from ({_UNPLACED})"):
        by_project[row["project"]].append(row)
    found: list[raw.Row] = []
    for name, unplaced in by_project.items():
        project = settings.project(name)
        named = database.execute(_OF_MAIN, [name, project.main_spellings]).fetchall()
        on_main = {commit for (commit,) in named}
        try:
            if project.repository:
                commits = {row["commit"] for row in unplaced} - {None}
                on_main |= Repository(home, name, project).on_main(commits)
        except LaptimeError:
            # Reading its commits gives the warning. What was merged stays so.
            on_main |= {row[2] for row in database.execute(_MERGED).fetchall() if row[0] == name}
        found += ({**row, "is_on_main": row["commit"] in on_main} for row in unplaced)
    return found


def note_changes(database: DuckDBPyConnection, new_rows: Sequence[raw.Row]) -> None:
    """Call this before the rows are replaced. The loads that change sides are built again."""
    merged = {(x["project"], x["branch"], x["commit"]) for x in new_rows if x["is_on_main"]}
    changed = merged.symmetric_difference(database.execute(_MERGED).fetchall())
    by_table = defaultdict(set)
    for table_name, load_id, *labels in database.execute(_UNPLACED).fetchall() if changed else ():
        if tuple(labels) in changed:
            by_table[table_name].add(load_id)
    for table_name, load_ids in by_table.items():
        changes.note(database, TABLES[table_name], load_ids)
