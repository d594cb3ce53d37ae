"""Masks what was written before an upgrade, or before a new pattern, and is not made again."""

import glob
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import duckdb

from laptime.core import masking, progress
from laptime.core.files import has_text, write_atomically
from laptime.core.home import Home

_TEXT_FILES = (
    *("notifications.json", "last-run.json", "last-run.txt", "sources/*.json"),
    *(
        "rejected/*/refusal.json",
        "rejected/*/mended.json",
        "rejected/*/reason.txt",
        "experiments/logs/*/*",
    ),
    *("sweeps/**/*.log", "sweeps/**/outcome.json", "sweeps/*/*/results.json"),
    "sweeps/*/*/summary.csv",
)
_SAID_IN_MARTS = "message|reason|evidence|cause|command|flakes|issue_url"
_DAGSTERS_COLUMNS = (
    ("event_logs", "event"),
    ("asset_check_executions", "evaluation_event"),
    ("job_ticks", "tick_body"),
)


def is_due(home: Home) -> bool:
    return not has_text(_stamp_path(home), masking.rules_id())


def mask_again(home: Home) -> None:
    """Call this under the writer's lock."""
    for pattern in _TEXT_FILES:
        for path in home.root.glob(pattern):
            with suppress(FileNotFoundError):
                masking.mask_file(path)
    # These are single projects' explorers, which only `laptime report` writes.
    for path in set(home.report.glob("*.html")) - {home.report_page}:
        path.unlink()
    for path in (*home.exports.glob("*.parquet"), *home.exports.glob("*.csv")):
        if _has_a_secret(path):
            path.unlink()
            progress.log.warning("Warning: %s held a secret, and has been deleted.", path)
    for path in home.dagster.rglob("*.db"):
        _mask_events(path)
    write_atomically(_stamp_path(home), masking.rules_id())


def _has_a_secret(mart: Path) -> bool:
    reader = "read_parquet" if mart.suffix == ".parquet" else "read_csv"
    sql = f"select distinct columns('{_SAID_IN_MARTS}')::varchar from {reader}(?)"
    # Most marts have no such column, which DuckDB takes for an error.
    with duckdb.connect() as database, suppress(duckdb.Error):
        rows = database.execute(sql, [glob.escape(str(mart))]).fetchall()
        return any(text and masking.masked(text) != text for row in rows for text in row)
    return False


def _mask_events(path: Path) -> None:
    """Dagster has no way to change an event, and deleting a run leaves its checks' results."""
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
        database.create_function("masked", 1, lambda text: text and masking.masked_json(text))
        database.execute("pragma secure_delete = on")
        tables = {name for (name,) in database.execute("select name from sqlite_master")}
        for table, column in _DAGSTERS_COLUMNS:
            if table in tables:
                new = f"masked({column})"
                database.execute(f"update {table} set {column} = {new} where {column} != {new}")
        if database.total_changes:
            database.execute("vacuum")
            database.execute("pragma wal_checkpoint(truncate)")


def _stamp_path(home: Home) -> Path:
    return home.build / "masked"
