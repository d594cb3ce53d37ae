"""What earlier releases left in a home."""

import shutil
from pathlib import Path

import duckdb

HERE = Path(__file__).parent


def restore(name, home):
    shutil.copytree(HERE / name, home.root, dirs_exist_ok=True)
    return home


def as_of_an_earlier_release(home):
    """Its warehouse states no version, and lacks marts and columns."""
    home.warehouse.resolve().chmod(0o644)
    with duckdb.connect(home.warehouse.resolve()) as database:
        database.execute(
            """
            drop macro main.laptime_version;
            create table earlier_loads as from marts.loads;
            drop schema marts cascade;
            create schema marts;
            create table marts.loads as from earlier_loads;
            create table marts.findings (finding_id varchar);
            """
        )
