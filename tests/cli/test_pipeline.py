"""The commands that start Dagster, run as users run them."""

import dagster as dg
import duckdb

from tests.support import ingest, kernel_csv, laptime, marts, rows, value

DEAD_SOURCE = '[[sources]]\nname = "dead"\nglob = "nowhere/*.xml"\n'


def test_the_demo_shows_what_it_found(demo_output):
    assert "Fused_Transpose_split_5250600446647218235_kernel" in demo_output
    assert "inductor/test_torchinductor_opinfo" in demo_output


def test_the_demo_keeps_out_of_a_users_project(home):
    ingest(home, kernel_csv({"k": [1]}), "mine.csv", project="akg")
    assert "your own data (mine.csv)" in laptime(home, "demo", status=1).stderr


def test_a_bad_file_and_a_dead_source_fail_one_run_and_nothing_else(demo_copy):
    home = demo_copy
    before = marts(home)
    (home.inbox / "mine").mkdir()
    (home.inbox / "mine/good.csv").write_text(kernel_csv({"k": [1, 2]}))
    (home.inbox / "mine/bad.csv").write_text(kernel_csv({"k": [1, -2]}))
    home.settings_file.write_text(home.settings_file.read_text() + DEAD_SOURCE)

    with duckdb.connect(home.warehouse, read_only=True) as reader:
        failed = laptime(home, "run", status=1)
        assert reader.execute("select count(*) from marts.loads").fetchall() == [(5,)]
    assert "bad.csv: line 3" in failed.stderr
    assert "The source dead failed: There is no folder" in failed.stderr
    assert "failed, stale" in laptime(home, "status").stdout
    log = rows(home, "select file_name, status from loads where project = 'mine' order by 1")
    assert log == [("bad.csv", "refused"), ("good.csv", "loaded")]
    assert not list(home.inbox.rglob("*.csv"))
    with dg.DagsterInstance.from_config(str(home.dagster)) as instance:
        check = dg.AssetCheckKey(dg.AssetKey(["raw", "kernel_timings"]), "pandera_schema")
        assert instance.get_latest_asset_check_evaluation_record(check).status.value == "FAILED"

    home.settings_file.write_text(home.settings_file.read_text().replace(DEAD_SOURCE, ""))
    after = marts(home)
    quiet = laptime(home, "run")
    assert "No new files" in quiet.stdout
    assert quiet.stderr.splitlines() == ["Starting the run", "Publishing"]
    assert marts(home) == after

    laptime(home, "forget", "mine")
    assert marts(home) == before
    assert not list(home.rejected.iterdir())


def test_forgetting_what_is_not_there_is_an_error(demo):
    assert "no project or load 'nope'" in laptime(demo, "forget", "nope", status=1).stderr
    assert value(demo, "select count(*) from loads") == 5


def test_the_demo_ends_with_the_reports_path(demo, demo_output):
    assert demo_output.splitlines()[-1].endswith(str(demo.report / "index.html"))
