"""kill -9, each blow falling on what the one before it left."""

import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import dagster as dg
import psutil

from laptime.archive.loads import Archive
from laptime.warehouse.build import dbt
from tests.faults.dying import POINTS
from tests.faults.scene import killed, until_it_adds, until_it_says
from tests.support import ROOT, build, marts, rows, start


def die(home, point):
    command = [sys.executable, "-m", "tests.faults.dying", home.root, point]
    assert subprocess.run(command, cwd=ROOT).returncode == -signal.SIGKILL


def test_a_kill_at_any_stage_loses_nothing(scene, tmp_path):
    home = scene.copy(tmp_path / "home")
    with killed(home, "ingest", scene.new_files) as process:
        until_it_adds(process, home.archive / "loads", "*")
    scene.check_whole(home)
    scene.ingest(home)
    for point in list(POINTS)[1:]:
        die(home, point)
        assert marts(home) == scene.old
    build(home)
    scene.check_recovered(home)
    assert [len(list(folder.iterdir())) for folder in home.generations.iterdir()] == [2, 2]


def test_a_kill_while_a_releases_home_is_first_opened_loses_nothing(new_home):
    home = new_home()
    shutil.copytree(ROOT / "tests/releases/home-1", home.root, dirs_exist_ok=True)
    (home.build / "warehouse.duckdb").write_text("the build database of that release")
    stored = {path: path.read_bytes() for path in home.archive.glob("loads/*")}
    die(home, "storing rows")
    build(home)
    assert {path: path.read_bytes() for path in stored} == stored
    assert len(rows(home, "from loads where status != 'refused'")) == len(Archive(home).ids())
    assert rows(home, "select note from findings where project = 'triaged'") == [("new driver",)]
    assert not (home.build / "warehouse.duckdb").exists()


def test_runs_wait_for_a_dbt_that_outlived_its_parent_and_for_each_other(scene, pending):
    with killed(pending, "run", "--verbose", with_children=False) as process:
        until_it_says(process, "OK created sql incremental model")
        [orphan] = [c for c in psutil.Process(process.pid).children() if "build" in c.cmdline()]
        # Stopping it keeps it alive until the next run has met it.
        orphan.suspend()
    with ExitStack() as stack:
        stack.callback(lambda: orphan.is_running() and orphan.kill())
        runs = []
        for command, waits_for in (("rebuild", "another run's dbt"), ("run", "another run to")):
            runs.append(stack.enter_context(start(pending, command)))
            stack.callback(runs[-1].kill)
            until_it_says(runs[-1], f"Waiting for {waits_for}")
        orphan.resume()
        while any(run.poll() is None for run in runs):
            assert marts(pending) in (scene.old, scene.new)
            time.sleep(2)
        assert [run.returncode for run in runs] == [0, 0], runs[0].stderr.read()
        assert f"Loaded {len(scene.load_ids)} files" in runs[0].stdout.read()
        assert "Nothing new" in runs[1].stdout.read()
    scene.check_recovered(pending)
    with dg.DagsterInstance.from_config(str(pending.dagster)) as instance:
        assert [run.status.value for run in instance.get_runs()] == ["SUCCESS", "FAILURE"]


def test_a_dbt_whose_parent_has_gone_does_not_begin(home):
    project = home.build / "dbt/version"
    project.mkdir(parents=True)
    # The shell stands between it and the process that its command names.
    command = ["sh", "-c", '"$@"; exit $?', "sh", *dbt.command(home, project, project), "build"]
    assert "has ended" in subprocess.run(command, capture_output=True, text=True).stderr


def test_a_dbt_that_is_killed_fails_its_run_and_the_next_one_publishes(scene, pending):
    with start(pending, "run", "--verbose") as process:
        until_it_says(process, "OK created sql incremental model")
        [child] = [c for c in psutil.Process(process.pid).children() if "build" in c.cmdline()]
        child.kill()
        said = process.communicate()[1]
    assert process.returncode == 1
    assert "nothing was published" in said and "dbt ended with status -9" in said
    assert marts(pending) == scene.old
    build(pending)
    scene.check_recovered(pending)
