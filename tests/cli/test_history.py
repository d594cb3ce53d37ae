import json

import pytest

from laptime.cli.commands.history import sparkline
from tests.support import laptime, rows

BROKEN = "tests/test_checkpoint.py::test_load_old_checkpoint"


def points(home, *arguments):
    return json.loads(laptime(home, "history", *arguments, "--format", "json").stdout)


def test_a_kernel_has_its_points_its_change_and_its_commits(full_demo):
    device = "Made-up GPU A"
    found = points(full_demo, "attention_forward", "--device", device, "--metric", "time")
    sql = """
        select mean_us, commit from kernel_timings
        where kernel = 'attention_forward' and device = ? order by run_at
    """
    assert [(point["value"], point["commit"]) for point in found] == rows(full_demo, sql, device)
    [changed] = [point for point in found if point["change"]]
    assert (changed["run_id"], changed["change"]) == ("4120", "worse")

    said = laptime(full_demo, "history", "attention_forward").stdout
    for words in (f"..{changed['commit'][:12]}", changed["finding_id"], "█", "20 of 100 points"):
        assert words in said
    assert laptime(full_demo, "history", "attention_forward", "--all").stdout.count("MiB") > 50


@pytest.mark.parametrize(
    "name",
    [
        BROKEN,
        f"./{BROKEN}",
        "test_load_old_checkpoint",
        "tests.test_checkpoint.test_load_old_checkpoint",
    ],
)
def test_a_test_is_shown_across_jobs_by_any_of_its_names(full_demo, name):
    found = points(full_demo, name)
    assert {(point["name"], point["job"]) for point in found} == {
        (BROKEN, "linux-cpu"),
        (BROKEN, "linux-gpu"),
    }
    assert [point["mark"] for point in found] == 2 * ([None] * 21 + ["failed"] * 4)


def test_a_job_or_a_branch_narrows_it(full_demo):
    found = points(full_demo, "tests/test_compiler", "--job", "linux-gpu")
    assert [point["run_id"] for point in found] == [str(run) for run in range(4101, 4126)]
    assert [point["run_id"] for point in found if point["run_status"] == "partial"] == ["4113"]
    [point] = points(full_demo, "tests/test_compiler.py", "--branch", "faster-tokenizer")
    assert point["run_id"] == "pr-212"
    said = laptime(full_demo, "history", BROKEN, "--job", "linux", status=1).stderr
    assert "It has: linux-cpu, linux-gpu." in said


@pytest.mark.parametrize(
    ("miss", "meant"),
    [
        ("atention_forward", "attention_forward"),
        ("test_load_old_checkpont", BROKEN),
        ("load_old", BROKEN),
        ("test_compilr.py", "tests/test_compiler.py"),
        ("distributed/test_stor", "distributed/test_store"),
    ],
)
def test_a_near_miss_suggests_names(full_demo, miss, meant):
    done = laptime(full_demo, "history", miss, "--format", "json", status=1)
    assert (done.stdout, f"Did you mean '{meant}'" in done.stderr) == ("", True)


@pytest.mark.parametrize(
    ("values", "drawn"),
    [([1, 8, 4], "▁█▄"), ([100, 101], "▁▁"), ([0, 0], "▁▁"), ([None, float("inf")], "--")],
)
def test_a_sparkline_shows_steps_and_not_noise(values, drawn):
    assert sparkline([{"value": value, "mark": None} for value in values]) == drawn
