"""Which of each project's test cases the published warehouse holds, under `published_case_days`."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from laptime.core.schemas import TEST_CASES
from laptime.core.settings import Settings
from laptime.warehouse.load import changes, raw
from laptime.warehouse.published import records

_WINDOWS = """
    select project, max(least(measured_on, arrived_at::date)) - ?::int + 1 as first_day
    from raw.loads where table_name = 'test_cases' group by all
"""
# A run's cases all go by its first day, so a report from within the old window may be missing too.
_RETURNING = """
    with new as (select unnest($projects::text[]) as project, unnest($days::date[]) as since)
    select load_id
    from raw.loads join raw.case_windows using (project) left join new using (project)
    where table_name = 'test_cases' and (since < first_day and measured_on >= since) is not false
"""


def rows(database: DuckDBPyConnection, settings: Settings) -> list[raw.Row]:
    days = settings.storage.published_case_days
    return [*records(database, _WINDOWS, [days])] if days else []


def note_changes(database: DuckDBPyConnection, new_rows: Sequence[raw.Row]) -> None:
    """Call this before the rows are replaced. One that reaches further back is filled again."""
    new = {"projects": [x["project"] for x in new_rows], "days": [x["first_day"] for x in new_rows]}
    if load_ids := {load_id for (load_id,) in database.execute(_RETURNING, new).fetchall()}:
        changes.note(database, TEST_CASES, load_ids)
