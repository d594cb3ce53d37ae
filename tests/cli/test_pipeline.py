"""The commands that run the pipeline, run as users run them."""

import os

from tests.support import laptime, value


def test_forgetting_what_is_not_there_is_an_error(demo):
    assert "no project or load 'nope'" in laptime(demo, "forget", "nope", status=1).stderr
    assert value(demo, "select count(*) from loads") == 5


def test_a_run_with_nothing_new_says_so_and_starts_nothing(demo_copy):
    generation = demo_copy.warehouse.resolve()
    (demo_copy.report / "index.html").unlink()
    done = laptime(demo_copy, "run", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    assert "Nothing new" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert {"duckdb", "dagster", "dbt", "polars"} & imported == {"duckdb"}
    assert demo_copy.warehouse.resolve() == generation
    assert (demo_copy.report / "index.html").exists()
