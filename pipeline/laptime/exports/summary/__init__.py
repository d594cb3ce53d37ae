"""`main.json.gz`, which `laptime compare --against` judges by. `gates/main/` has its format."""

from pathlib import Path
from typing import get_args

from laptime.core.settings import Settings
from laptime.exports.summary import benchmarks, runs, series
from laptime.exports.summary.pieces import Pieces
from laptime.gates.main.record import Listing
from laptime.gates.main.summary_file import TABLES, About, SummaryFile, as_columns
from laptime.warehouse.judging.main_marts import MainMarts
from laptime.warehouse.published import Database


def summary_file(
    database: Database, settings: Settings, name: str, kept: Path | None = None
) -> SummaryFile:
    """In the folder `kept`, what is made for one job or device waits for the next call."""
    marts, project, pieces = MainMarts(database, name), settings.project(name), Pieces(kept)
    has_repository = bool(project.repository)
    tables = {table: as_columns(table, []) for table in TABLES}
    for piece in (
        *series.by_scope(marts, pieces),
        *runs.by_job(marts, pieces, has_repository),
        *benchmarks.failures(marts, pieces, has_repository),
        {listing: as_columns(listing, marts.rows(listing)) for listing in get_args(Listing)},
    ):
        for table, columns in piece.items():
            for column, values in columns.items():
                tables[table][column] += values
    pieces.remove_others()
    about = About(name, project.main_branch, has_repository, bool(settings.secrets.patterns))
    return SummaryFile(about, tables)
