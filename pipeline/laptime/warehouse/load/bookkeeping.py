"""Refusals, triage and settings as rows, so that dbt can see them."""

from duckdb import DuckDBPyConnection

from laptime.archive.acknowledgements import Acknowledgements
from laptime.archive.refusals import Refusals
from laptime.core.home import Home
from laptime.core.repository import range_url
from laptime.core.schemas import Table
from laptime.core.schemas.bookkeeping import (
    ACKNOWLEDGEMENTS,
    CASE_WINDOWS,
    PLANS,
    PROJECTS,
    QUARANTINE_PINS,
    REFUSALS,
    SETTINGS,
    THRESHOLDS,
    UNPLACED_COMMITS,
)
from laptime.core.settings import Settings
from laptime.core.settings.projects import Project
from laptime.core.settings.thresholds import DEFAULT_THRESHOLDS
from laptime.warehouse.load import case_windows, commits, merges, owners, raw


def outdated(
    database: DuckDBPyConnection, home: Home, settings: Settings
) -> dict[Table, list[raw.Row]]:
    """The tables whose rows differ from what the home folder says, with the right rows."""
    tables: dict[Table, list[raw.Row]] = {
        REFUSALS: [
            {**vars(refusal), "project": refusal.labels.project, "file_name": refusal.name}
            for refusal in Refusals(home).all()
        ],
        ACKNOWLEDGEMENTS: [
            {**vars(ack), "id": id} for ack in Acknowledgements(home).all() for id in ack.covers
        ],
        THRESHOLDS: [
            {"rule_order": order, **rule.model_dump()}
            for order, rule in enumerate((*DEFAULT_THRESHOLDS, *settings.thresholds))
        ],
        SETTINGS: [settings.tests.model_dump()],
        PLANS: [{"settings": plan.model_dump_json()} for plan in settings.plans],
        PROJECTS: [
            {"project": name, "main_branch": branch, "range_url": url}
            for name, project in {"": Project(), **settings.projects}.items()
            for url in [range_url(home, name, project)]
            for branch in project.main_spellings
        ],
        QUARANTINE_PINS: [
            {"project": name, "pattern": pattern, "is_in": is_in}
            for name, project in settings.projects.items()
            for is_in, patterns in ((True, project.quarantine), (False, project.never_quarantine))
            for pattern in patterns
        ],
        CASE_WINDOWS: case_windows.rows(database, settings),
        UNPLACED_COMMITS: merges.rows(database, home, settings),
        **owners.rows(database, home, settings),
        **commits.rows(database, home, settings),
    }
    return {table: rows for table, rows in tables.items() if raw.differs(database, table, rows)}
