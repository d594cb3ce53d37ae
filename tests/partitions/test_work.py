"""Which partitions a run builds, and what becomes of their tasks."""

import shutil

import pytest

from laptime.archive.loads import Archive
from laptime.core.clock import midnight
from laptime.core.home import Home
from laptime.core.settings import Settings
from laptime.warehouse.partitions import task
from laptime.warehouse.partitions.layout import Job, next_layout
from tests.support import build, day, ingest, junit, kernel_csv, laptime, marts, rows


def add_run(home, job, number, seconds=1):
    report = junit(("tests.test_a.T", "t", seconds), timestamp=midnight(day(number)))
    return ingest(home, report, job=job, run_id=str(number), commit=f"c{number}")


def weights(home):
    return dict(rows(home, "select job, weight_s from test_weights"))


@pytest.fixture(scope="module")
def three_jobs(new_home):
    home = new_home()
    home.settings_file.write_text("[storage]\npartitions = 3")
    for job in "abc":
        add_run(home, job, 2)
        add_run(home, job, 3)
    assert build(home) == [3, 3]
    return home


@pytest.fixture
def home(three_jobs, tmp_path):
    return Home(shutil.copytree(three_jobs.root, tmp_path / "home", symlinks=True))


def test_a_run_builds_only_the_partitions_that_it_bears_on(home):
    # The one moves every window by a day, and the other renumbers every job's runs.
    newest = add_run(home, "b", 4, seconds=5)
    add_run(home, "b", 1)
    assert build(home) == [1, 1]
    assert weights(home) == {"a": 1, "b": 5, "c": 1}

    ingest(home, kernel_csv({"k": [1]}))
    assert build(home) == []

    Archive(home).remove(newest.load_id)
    assert build(home) == [1, 1]
    assert weights(home) == {"a": 1, "b": 1, "c": 1}

    # Now the other jobs' runs are too old to give weights.
    add_run(home, "a", 20, seconds=2)
    assert build(home) == [3, 3]
    assert weights(home) == {"a": 2}


def test_a_task_that_runs_twice_or_late_does_no_harm(home, monkeypatch):
    real, tasks = task.build, []

    def twice(each):
        tasks.append(each)
        first, second = real(each), real(each)
        assert first.folder != second.folder
        return first if len(tasks) % 2 else second

    monkeypatch.setattr(task, "build", twice)
    add_run(home, "b", 4, seconds=5)
    build(home)
    monkeypatch.undo()
    for late in tasks:
        with pytest.raises(FileNotFoundError):
            task.build(late)
    add_run(home, "b", 5, seconds=7)
    assert build(home) == [1, 1]
    assert rows(home, "select run_count from test_series order by job") == [(2,), (4,), (2,)]
    assert weights(home) == {"a": 1, "b": 7, "c": 1}
    assert len(list(home.partitions.iterdir())) == 6


def test_a_partition_whose_files_are_damaged_is_built_again(home):
    before = marts(home)
    for path in home.partitions.glob("1-*/*.*"):
        path.write_bytes(path.read_bytes()[:-10])
    assert build(home) == [1, 1]
    assert marts(home) == before


def test_a_run_and_dbt_itself_work_on_partitions(home):
    add_run(home, "b", 4, seconds=5)
    home.models.mkdir()
    (home.models / "nosy.sql").write_text("from {{ ref('int_test_points') }}")
    said = laptime(home, "run", status=1).stderr
    assert "Each partition keeps int_test_points to itself" in said
    assert weights(home) == {"a": 1, "b": 5, "c": 1}

    before = marts(home)
    selection = ("--select", "int_test_weights+1", "int_test_file_forecasts", "--full-refresh")
    assert "Only `laptime run` builds" in laptime(home, "dbt", "build", *selection).stderr
    assert marts(home) == before


def layout(old, sizes, **settings):
    def jobs(values):
        return {Job("p", name, "c"): value for name, value in values.items()}

    thousands = {name: 1000 * size for name, size in sizes.items()}
    found = next_layout(jobs(old), jobs(thousands), Settings(**settings))
    return {job.job: number for job, number in found.items()}


def test_sizes_decide_the_layout_and_jobs_seldom_move():
    assert layout({}, {"a": 100, "b": 100}) == layout({}, {"a": 900}) == {}
    first = layout({}, {"a": 100, "b": 100, "c": 60, "d": 50})
    assert first == {"a": 1, "b": 2, "c": 3, "d": 3}
    assert layout(first, {"a": 900, "b": 5, "c": 99, "d": 99, "e": 9}) == {**first, "e": 2}
    assert layout(first, {"a": 100, "b": 100, "c": 200, "d": 99}) == {**first, "c": 4, "d": 5}
    assert layout(first, {"a": 100, "b": 100}) == {"a": 1, "b": 2}
    assert layout(first, {"c": 60, "d": 50}) == {}


def test_settings_overrule_sizes():
    sizes, cluster = {"a": 300, "b": 200, "c": 100}, {"scheduler": "tcp://127.0.0.1:1"}
    assert layout({}, sizes, storage={"partitions": 1}) == {}
    two = layout({}, sizes, storage={"partitions": 2})
    assert two == {"a": 1, "b": 2, "c": 2}
    assert layout(two, sizes, storage={"partitions": 2}) == two
    assert layout(two, sizes, storage={"partitions": 9}) == {"a": 3, "b": 4, "c": 5}
    assert layout({}, {"a": 1, "b": 1}, cluster=cluster) == {"a": 1, "b": 1}
