"""Real workers and real children, through the command runner."""

import os
import signal
import sys
from collections import Counter

import pytest

from laptime.core.home import Home
from laptime.sweep import launchers, scheduling
from laptime.sweep.scheduling import slot_for
from laptime.sweep.worker.command_runner import expand
from laptime.warehouse.writer import writer_lock
from tests.support import laptime, start, wait_for
from tests.sweep.helpers import configure, results, starts, survivors, sweep

FATES = {
    "fine": ("passed", 1, None),
    "hang": ("timeout", 1, "no result after 2 s"),
    "segfault": ("failed", 3, "Segmentation fault"),
    "flaky": ("passed", 2, None),
    "picky": ("passed", 2, "ran with its own dtypes"),
    "silent": ("failed", 3, "no result and no skip"),
    "skip": ("skipped", 1, "needs vllm"),
    "known_bad": ("dismissed", 0, "breaks the driver"),
    "$(touch pwned)": ("passed", 1, None),
}


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    home = Home.create(tmp_path_factory.mktemp("sweep"))
    configure(
        home, FATES, timeout_s=2, dtypes=["bfloat16"], **{'dismiss."known_*"': "breaks the driver"}
    )
    with writer_lock(home):
        laptime(home, "sweep")
    return home


@pytest.mark.parametrize("op", FATES)
def test_each_fate(swept, op):
    status, attempts, reason = FATES[op]
    entry = results(swept)[op]
    assert (entry["status"], entry["attempts"]) == (status, attempts)
    assert reason in entry["reason"] if reason else entry["reason"] is None


def test_nothing_is_left_running_and_no_shell_is_involved(swept):
    assert survivors(swept) == []
    assert not (swept.root / "pwned").exists()


def test_the_summary_has_the_dtype_that_ran(swept):
    [summary] = swept.sweeps.glob("*/*/summary.csv")
    assert (
        ",picky,picky,torch.int32,case_000,SUCCESS,2.0,1.0,2.0,,[[8]],PASS," in summary.read_text()
    )


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_stopped_sweep_leaves_nothing_and_resumes_without_repeating(home, how):
    configure(home, ["a", "b", "gate", "c"])
    with start(home, "sweep") as process:
        wait_for(lambda: any(path.read_text() for path in home.root.glob("gate.pids")))
        process.send_signal(how)
    wait_for(lambda: not survivors(home), seconds=20)
    (home.root / "open").touch()
    assert "2 operators already done" in laptime(home, "sweep").stderr
    assert Counter(op for op, *_ in starts(home)) == {"a": 1, "b": 1, "gate": 2, "c": 1}


def test_resuming_notices_changed_settings_and_replays_hand_over_folders(home):
    configure(home, ["a"])
    laptime(home, "sweep")
    [first] = home.sweeps.glob("*/2*")
    laptime(home, "sweep", "--resume", first.name)
    assert len(starts(home)) == 1
    assert (
        "settings differ"
        in laptime(home, "sweep", "--resume", first.name, "--dtypes", "int8").stderr
    )
    laptime(home, "sweep", "--replay-from", first.name)
    assert [replay for *_, replay in starts(home)] == [
        "None",
        "None",
        str(next(first.glob("ops/*"))),
    ]


def test_the_breaker_moves_a_dead_devices_operators(home):
    configure(
        home, [f"op{i}" for i in range(16)], devices=["cpu:0", "cpu:1"], breaker_after=2, retries=0
    )
    assert (
        "cpu:1 is out of use"
        in laptime(home, "sweep", env={**os.environ, "DEAD_DEVICES": "cpu:1"}).stderr
    )
    assert {entry["status"] for entry in results(home).values()} == {"passed"}
    assert [device for _, device, *_ in starts(home)].count("cpu:1") == 2

    dead = {**os.environ, "DEAD_DEVICES": "cpu:0 cpu:1"}
    assert "No device was left" in laptime(home, "sweep", env=dead, status=1).stderr
    assert len(starts(home)) == 18 + 4


def test_losing_a_gpu_moves_only_its_own_operators():
    gpus = [f"cuda:{index}" for index in range(8)]
    before = {key: slot_for(key, gpus) for key in map(str, range(1000))}
    moved = {key for key in before if slot_for(key, gpus[:-1]) != before[key]}
    assert moved == {key for key in before if before[key] == gpus[-1]}
    assert 90 < len(moved) < 160


def test_templates():
    template = ["{file}::test_{op}", "--dtypes={dtype}", "--shapes={shapes}", "{other}"]
    expanded = expand(template, {"file": "f", "op": "{file}"}, ["a", "b"])
    assert expanded == ["f::test_{file}", "--dtypes=a", "--dtypes=b", "{other}"]


def test_a_dismissal_needs_a_reason(home):
    configure(home, ["a"], **{"dismiss.a": " "})
    assert "sweep.dismiss.a" in laptime(home, "sweep", status=1).stderr


def test_a_worker_that_hangs_is_stopped_with_its_children(home, monkeypatch):
    python = home.root / "python"
    python.write_text(
        f'#!/bin/sh\n[ "$2" = work ] || exec "{sys.executable}" "$@"\n'
        f"trap '' TERM\nsleep 600 &\necho $$ $! >> '{python}.pids'\nwait\n"
    )
    python.chmod(0o755)
    configure(home, ["fine"], python="./python", timeout_s=0.1, retries=0)
    monkeypatch.setattr(scheduling, "_WORKER_OVERHEAD_S", 0.3)
    monkeypatch.setattr(launchers, "_GRACE_S", 0.1)
    assert "its worker keeps stopping" in sweep(home).failure
    wait_for(lambda: not survivors(home))
