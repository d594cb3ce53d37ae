"""Real processes, each with a child of its own."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from laptime.core import processes
from laptime.core.errors import LaptimeError
from laptime.core.git import Git
from laptime.warehouse.build import dbt
from laptime.warehouse.build.dbt_main import dbt_lock
from pytest_laptime import labels
from tests.support import wait_for


@pytest.fixture
def hanging_git(tmp_path, monkeypatch):
    """It and its child ignore polite signals, and note their ids in the file that is returned."""
    pids = tmp_path / "pids"
    script = f"#!/bin/sh\ntrap '' TERM INT HUP\nsleep 600 &\necho $$ $! > '{pids}'\nwait\n"
    (tmp_path / "git").write_text(script)
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    return pids


def have_ended(pids):
    found = (p for p in psutil.process_iter(["status"]) if str(p.pid) in pids.split())
    return pids and all(process.info["status"] == psutil.STATUS_ZOMBIE for process in found)


def test_input_output_and_status_pass_through_a_slow_program():
    text = b"x" * 1_000_000
    done = processes.run(["sh", "-c", "sleep 0.7; cat; echo oops >&2; exit 3"], 60, text)
    assert (done.returncode, done.stdout, done.stderr) == (3, text, b"oops\n")


def test_what_a_finished_program_left_behind_is_ended():
    done = processes.run(["sh", "-c", "sleep 600 >/dev/null 2>&1 & echo $!"], 60)
    wait_for(lambda: have_ended(done.stdout.decode()))


def test_a_timeout_ends_the_whole_group(hanging_git, tmp_path):
    with pytest.raises(LaptimeError, match="git status timed out"):
        Git(tmp_path, timeout_s=1).run("status")
    wait_for(lambda: have_ended(hanging_git.read_text()))


def test_the_plugins_timeout_does_too(hanging_git, tmp_path, monkeypatch):
    monkeypatch.setattr(labels, "_GIT_TIMEOUT_S", 0.5)
    assert labels.find_labels({}, tmp_path) == {}
    wait_for(lambda: have_ended(hanging_git.read_text()))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_group_ends_with_laptime(hanging_git, number):
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from laptime.core import processes; processes.run(['git'], 600)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as parent:
        wait_for(lambda: len(psutil.Process(parent.pid).children()) == 2)
        pids = wait_for(lambda: hanging_git.exists() and hanging_git.read_text())
        parent.send_signal(number)
    wait_for(lambda: have_ended(pids))


def test_a_program_that_keeps_starting_processes_is_stopped_early(monkeypatch, tmp_path):
    monkeypatch.setattr(processes, "_MOST_PROCESSES", 5)
    script = 'for i in 1 2 3 4 5 6; do sleep 600 & echo $! >> "$0"; done; wait'
    with pytest.raises(processes.RanAway):
        processes.run(["sh", "-c", script, str(tmp_path / "pids")], 600)
    wait_for(lambda: have_ended((tmp_path / "pids").read_text()))


def test_dbt_keeps_its_own_time_limit(home):
    script = (
        "import sys; from laptime.warehouse.build import dbt_main\n"
        "dbt_main.TIMEOUT_S = 0.1; dbt_main.main()"
    )
    project = home.build / "dbt/version"
    project.mkdir(parents=True)
    command = [sys.executable, "-c", script, *dbt.command(home, project, project)[1:], "build"]
    with dbt_lock(home):
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert "dbt was stopped after" in done.stderr
