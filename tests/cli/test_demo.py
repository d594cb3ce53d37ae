"""`laptime demo`, and what the marts make of its made-up project."""

import re
import shlex
import shutil
from datetime import timedelta

import pytest

from laptime.archive.experiments import Experiments
from laptime.archive.loads import Archive
from laptime.core import clock
from laptime.core.home import Home
from laptime.demo.made_up import junit, kernels
from laptime.demo.made_up.culprit import bisect
from laptime.demo.made_up.history import commit_hash, nights_until
from laptime.demo.made_up.loading import ingest_made_up
from tests.support import build, day, ingest, kernel_csv, laptime, rows, value

CULPRIT = commit_hash(kernels.SLOWING_COMMIT)
SHOWN = {
    "job, is_main, status, count(*), max(report_count) from runs group by all": [
        ("linux-cpu", False, "complete", 1, 4),
        ("linux-cpu", True, "complete", 25, 4),
        ("linux-gpu", True, "complete", 24, 3),
        ("linux-gpu", True, "partial", 1, 2),
    ],
    "test_name, evidence from flaky_tests": [(junit.FLAKY_TEST, "flips on main")],
    "test_name, job, failing_runs, is_broken, previous_commit != commit from failing_tests": [
        (junit.BROKEN_TEST, "linux-cpu", 4, True, True),
        (junit.BROKEN_TEST, "linux-gpu", 4, True, True),
    ],
    "distinct test_name from test_case_regressions": [(junit.SLOWER_TEST,)],
    "name, state, confidence, culprit from findings where project = 'made-up'": [
        (kernels.SLOWER_KERNEL, "open", "confirmed", CULPRIT),
        ("tests/test_compiler.py", "open", "confirmed", None),
    ],
    "distinct device, unit, better from measurements": [
        (device, "MiB", "lower") for device in kernels.DEVICES
    ],
    "status, count(distinct sweep_id), bool_and(reason is not null) from sweep_results "
    "group by all": [
        ("failed", 2, True),
        ("passed", 2, False),
        ("skipped", 2, True),
        ("timeout", 2, True),
    ],
    "verdict, culprit from experiments": [("found", CULPRIT)],
    "count(*) from loads where project = 'made-up' and message is not null": [(0,)],
}


@pytest.fixture
def full_demo_copy(full_demo, tmp_path):
    return Home(shutil.copytree(full_demo.root, tmp_path / "demo", symlinks=True))


def last_day(home):
    return value(home, "select max(started_at)::date from runs")


@pytest.mark.parametrize("sql", SHOWN)
def test_the_marts_show_what_was_made_up(full_demo, sql):
    assert rows(full_demo, f"select {sql} order by all") == SHOWN[sql]


def test_the_made_up_project_ends_today_and_not_in_the_future(full_demo):
    assert last_day(full_demo) >= clock.today() - timedelta(days=1)
    arrived_on = value(full_demo, "select min(arrived_at)::date from loads")
    assert last_day(full_demo) <= arrived_on
    assert value(full_demo, "select max(finished_at)::date from experiments") < arrived_on


def test_the_verdict_comes_from_the_measurements(monkeypatch):
    monkeypatch.setattr(kernels, "_SLOWER_BY", 1)
    assert bisect(nights_until(day(0)), "id").verdict == "not-reproduced"


def test_each_report_names_its_shard_and_prediction():
    for _, report in junit.reports(nights_until(day(0))):
        assert re.search(rb'"laptime.shard" value="[1-4]/[34]"', report)
        assert re.search(rb'"laptime.predicted_s" value="\d+\.\d"', report)


def test_it_shows_what_it_found_and_which_data_is_made_up(demo_output):
    assert "Fused_Transpose_split_5250600446647218235_kernel" in demo_output
    assert "inductor/test_torchinductor_opinfo" in demo_output
    labels = re.findall(r"^(\S+) +(real|made up)  ", demo_output, re.MULTILINE)
    assert dict(labels) == {
        **dict.fromkeys(("pytorch", "akg", "flaggems"), "real"),
        "made-up": "made up",
    }


@pytest.mark.parametrize(
    ("purpose", "shown"),
    [("flaky", junit.FLAKY_TEST), ("breakage", junit.BROKEN_TEST), ("culprit", CULPRIT[:12])],
)
def test_the_suggested_commands_show_what_they_promise(full_demo, demo_output, purpose, shown):
    [command] = re.findall(rf"^  laptime (.*) # .*{purpose}", demo_output, re.MULTILINE)
    assert shown in laptime(full_demo, *shlex.split(command)).stdout


def test_a_file_that_fills_several_tables_is_counted_once(full_demo, demo_output):
    assert f"Loaded {len(Archive(full_demo).ids())} files" in demo_output


def test_it_ends_with_the_reports_path(full_demo, demo_output):
    assert demo_output.splitlines()[-1].endswith(str(full_demo.report / "index.html"))


@pytest.mark.parametrize("project", ["akg", "made-up"])
def test_it_keeps_out_of_a_users_project(home, project):
    ingest(home, kernel_csv({"k": [1]}), "mine.csv", project=project)
    assert "your own data (mine.csv)" in laptime(home, "demo", status=1).stderr
    assert len(Archive(home).ids()) == 1


def test_a_second_demo_on_the_same_day_adds_nothing(full_demo_copy):
    def stored():
        return Archive(full_demo_copy).ids(), Experiments(full_demo_copy).ids()

    before = stored()
    assert not ingest_made_up(full_demo_copy, last_day(full_demo_copy)).accepted
    assert stored() == before


def test_a_demo_on_another_day_replaces_the_made_up_project(full_demo_copy):
    other, load_count = last_day(full_demo_copy) - timedelta(3), len(Archive(full_demo_copy).ids())
    ingest_made_up(full_demo_copy, other)
    build(full_demo_copy)
    assert last_day(full_demo_copy) == other
    assert value(full_demo_copy, "select count(*) from loads") == load_count
    for sql, expected in SHOWN.items():
        assert rows(full_demo_copy, f"select {sql} order by all") == expected
