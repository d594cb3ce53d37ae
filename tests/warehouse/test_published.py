"""The published file, on its own."""

import shutil
import subprocess
import sys

import duckdb

from laptime.core.hashing import short_hash
from laptime.core.settings import Settings
from laptime.experiments.suspects import awaiting_bisection
from laptime.warehouse import published
from laptime.warehouse.published import WAREHOUSE_VERSION, connect
from tests.releases.earlier import as_of_an_earlier_release
from tests.support import laptime, marts

COLUMNS = """
    select table_name, column_name from duckdb_columns() where schema_name = 'marts' order by all
"""


def test_a_copy_holds_the_marts_under_their_bare_names_and_nothing_else(demo, tmp_path):
    expected = marts(demo, without=())
    with duckdb.connect(shutil.copy(demo.warehouse, tmp_path / "copy.db"), read_only=True) as copy:
        tables = "select table_schema, table_name from information_schema.tables"
        tables += " where table_schema not in ('triage', 'internal')"
        public = set(copy.execute(tables).fetchall())
        assert public == {(schema, n) for n in expected for schema in ("main", "marts")}
        for name, rows in expected.items():
            assert copy.execute(f"select * from {name} order by all").fetchall() == rows
        undescribed = """
            select table_name, column_name from duckdb_columns()
            where not internal and comment is null
        """
        assert copy.execute(undescribed).fetchall() == []
        [(tags,)] = copy.execute(
            "select tags from duckdb_databases() where not internal"
        ).fetchall()
        assert tags["storage_version"].startswith("v1.4")


def test_an_earlier_warehouse_can_be_queried_and_otherwise_asks_for_a_run(demo_copy):
    as_of_an_earlier_release(demo_copy)
    assert "pytorch" in laptime(demo_copy, "status").stdout
    assert "pytorch" in laptime(demo_copy, "query", "select distinct project from loads").stdout
    with connect(demo_copy.root) as database:
        assert awaiting_bisection(database, Settings()) == []
    for command in (
        "regressions",
        "health",
        "history test_ops",
        "report",
        "export",
        "plan --project pytorch --shards 2",
        "compare --branch other",
        "diff 1 2",
        "ack 123456789abc",
        "bisect 123456789abc",
    ):
        assert "First `laptime run`" in laptime(demo_copy, *command.split(), status=1).stderr


def test_a_warehouse_serves_the_version_that_published_it_and_earlier_ones(demo, monkeypatch):
    with connect(demo.root) as database:
        for step, is_served in ((-1, True), (0, True), (1, False)):
            monkeypatch.setattr(published, "WAREHOUSE_VERSION", WAREHOUSE_VERSION + step)
            assert published.is_current(database) == is_served


def test_the_version_goes_up_with_the_marts_columns(demo):
    with connect(demo.root) as database:
        columns = database.execute(COLUMNS).fetchall()
    assert (WAREHOUSE_VERSION, short_hash(columns)) == (4, "de1c6f08812c011f"), (
        "The marts' columns have changed. Unless WAREHOUSE_VERSION has gone up since the last "
        "release, raise it. Then put both values here."
    )


def test_the_oldest_duckdb_reads_the_same_rows_of_every_mart(full_demo, engines_python):
    script = """
import duckdb, sys
database = duckdb.connect(sys.argv[1], read_only=True)
names = "select table_name from information_schema.tables where table_schema = 'marts' order by 1"
for (name,) in database.execute(names).fetchall():
    print(name, sorted(map(repr, database.execute(f"from {name}").fetchall())))
"""
    old, new = (
        subprocess.check_output([python, "-c", script, full_demo.warehouse], text=True).splitlines()
        for python in (engines_python, sys.executable)
    )
    assert len(new) > 40
    assert [line.split()[0] for line in set(old) ^ set(new)] == []


def test_a_runs_connection_spills_within_its_share_of_the_memory_limit(demo_copy):
    demo_copy.settings_file.write_text('storage.memory_limit = "0.5 GB"')
    large = "create temp table large as select md5(range::varchar) from range(6_000_000)"
    with connect(demo_copy.root), published.connect_within_limit(demo_copy) as database:
        limit = database.execute("select current_setting('memory_limit')").fetchall()
        assert limit == [("190.7 MiB",)]
        database.execute(large)
        assert list(demo_copy.generations.glob("*/laptime-spill-*/*"))
        published.connect_within_limit(demo_copy).close()
    assert not list(demo_copy.generations.glob("*/laptime-spill-*"))
