import os
import time
from datetime import timedelta

import dagster as dg

from laptime.core import clock
from laptime.orchestration import run_history
from laptime.warehouse.writer import open_writer


def test_old_runs_go_with_their_files(demo_copy, monkeypatch):
    def prune_after(days):
        monkeypatch.setattr(clock, "now", lambda: now + timedelta(days))
        run_history.prune(demo_copy, instance, keep_days=30)
        return instance.get_runs_count()

    now = clock.now()
    with dg.DagsterInstance.from_config(str(demo_copy.dagster)) as instance:
        [run_id] = instance.get_run_ids()
        assert list(demo_copy.dagster.rglob(f"{run_id}*"))
        assert prune_after(29) == 1
        assert prune_after(31) == 0
    assert not list(demo_copy.dagster.rglob(f"{run_id}*"))


def test_an_instance_that_users_bring_is_left_alone(demo_copy, home):
    home.dagster.mkdir()
    with dg.DagsterInstance.from_config(str(demo_copy.dagster)) as instance:
        run_history.prune(home, instance, keep_days=0)
        assert instance.get_runs_count() == 1


def test_scratch_files_go_once_nobody_can_be_writing_them(home):
    (home.archive / "loads").mkdir()
    old, young = (home.archive / f"loads/.{name}.partial" for name in "ab")
    old.touch()
    young.touch()
    os.utime(old, (0, time.time() - 2 * 86400))
    with open_writer(home):
        assert list(old.parent.iterdir()) == [young]
