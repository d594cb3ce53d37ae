"""The published file, on its own."""

import shutil

import duckdb

from laptime.explorer.page import write_report
from tests.support import laptime, marts


def test_a_copy_holds_the_marts_under_their_bare_names_and_nothing_else(demo, tmp_path):
    expected = marts(demo, without=())
    with duckdb.connect(shutil.copy(demo.warehouse, tmp_path / "copy.db"), read_only=True) as copy:
        tables = copy.execute("select schema_name, table_name from duckdb_tables()").fetchall()
        assert sorted(tables) == sorted(("marts", name) for name in expected)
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


def test_commands_work_on_a_file_that_lacks_the_newer_marts(demo_copy):
    path = demo_copy.warehouse.resolve()
    path.chmod(0o644)
    with duckdb.connect(path) as database:
        for name in (
            "failing_benchmarks",
            "fallback_weights",
            "kernel_finding_histories",
            "run_file_timings",
            "run_verdicts",
        ):
            database.execute(f"drop view main.{name}; drop table marts.{name}")
    assert "An earlier laptime published this" in write_report(demo_copy).read_text()
    assert "First `laptime run`" in laptime(demo_copy, "history", "test_ops", status=1).stderr
    (listed := demo_copy.root / "tests.txt").write_text("test_ops")
    laptime(demo_copy, "plan", "--project", "pytorch", "--shards", 1, "--tests", listed)
