"""The process that the asset starts, interrupted as Dagster interrupts it."""

import inspect
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from dagster import PipesSubprocessClient
from dagster_pipes import encode_param

from laptime.core.lock import locked
from laptime.core.settings import read_settings
from tests.support import wait_for
from tests.sweep.helpers import configure, survivors

GRACE_S = inspect.signature(PipesSubprocessClient).parameters["termination_timeout_seconds"].default
UNUSED_CONTEXT = """
    asset_keys code_version_by_asset_key provenance_by_asset_key partition_key partition_key_range
    partition_time_window job_name
"""
# It ignores signals, and so do its operator's processes, in a group and a session of their own.
DEAF_WORKER = """
import os, signal, subprocess, sys, time
if sys.argv[2] != "work":
    os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
for number in (signal.SIGTERM, signal.SIGINT):
    signal.signal(number, signal.SIG_IGN)
group = subprocess.Popen(["sleep", "120"], process_group=0)
session = subprocess.Popen(["sleep", "120"], start_new_session=True)
with open(f"{os.path.dirname(__file__)}/{os.getpid()}.pids", "w") as file:
    print(os.getpid(), group.pid, session.pid, file=file)
time.sleep(120)
"""
# As a library does that takes any error for a missing optional dependency.
SWALLOWING_IMPORT = """
import pathlib, sys, time

class Slow:
    def find_spec(self, name, *_):
        if name == "laptime.sweep.scheduling":
            try:
                pathlib.Path(__file__).with_name("importing").touch()
                time.sleep(120)
            except BaseException:
                pass

sys.meta_path.insert(0, Slow())
"""


@pytest.fixture
def launch(home):
    with ExitStack() as stack:

        def launch(**variables):
            settings = read_settings(home).sweep.model_dump(mode="json")
            extras = {"home": str(home.root), "settings": settings, "fresh": False}
            context = {"run_id": "1", "retry_number": 0, "extras": extras}
            context |= dict.fromkeys(UNUSED_CONTEXT.split())
            (home.root / "messages").touch()
            variables |= {
                "DAGSTER_PIPES_CONTEXT": encode_param({"data": context}),
                "DAGSTER_PIPES_MESSAGES": encode_param({"path": str(home.root / "messages")}),
            }
            command = [sys.executable, "-m", "laptime.sweep.piped"]
            process = stack.enter_context(subprocess.Popen(command, env=os.environ | variables))
            stack.callback(process.kill)
            return process

        yield launch


def program(path, text):
    path.write_text(text)
    path.chmod(0o755)


def wait_for_pids(home, file_count):
    wait_for(lambda: sum(bool(x.read_text()) for x in home.root.glob("*.pids")) == file_count)


def terminate(home, process):
    """It must end with some of the grace to spare."""
    process.send_signal(signal.SIGINT)
    assert process.wait(GRACE_S * 0.75) == 0
    messages = map(json.loads, (home.root / "messages").read_text().splitlines())
    [said] = [x["params"]["payload"] for x in messages if x["method"] == "report_custom_message"]
    assert said.startswith("Cancelled")


def test_an_operator_stops_with_all_its_processes(home, launch):
    configure(home, ["hang"])
    process = launch()
    wait_for_pids(home, 1)
    terminate(home, process)
    assert survivors(home) == []


def test_deaf_workers_share_one_grace_which_more_signals_do_not_upset(home, launch):
    program(home.root / "python", f"#!{sys.executable}\n{DEAF_WORKER}")
    ops = [f"op{number}" for number in range(40)]
    configure(home, ops, python="./python", devices=["cpu:0", "cpu:1", "cpu:2"])
    process = launch()
    wait_for_pids(home, 3)
    process.send_signal(signal.SIGINT)
    time.sleep(0.5)
    terminate(home, process)
    wait_for(lambda: not survivors(home), seconds=2)


def test_an_interrupt_that_an_import_swallows_is_repeated(home, launch):
    configure(home, ["hang"])
    (home.root / "sitecustomize.py").write_text(SWALLOWING_IMPORT)
    process = launch(PYTHONPATH=str(home.root))
    wait_for((home.root / "importing").exists)
    terminate(home, process)


def test_a_sweep_that_waits_for_another_stops(home, launch):
    configure(home, ["hang"])
    with locked(home.sweeps / "default/.lock", "nothing"):
        process = launch()
        wait_for(lambda: "Waiting for another sweep" in (home.root / "messages").read_text())
        time.sleep(0.2)
        terminate(home, process)


@pytest.mark.parametrize("answer", ["echo 7", "sleep 120"], ids=["scancel", "sbatch"])
def test_slurms_workers_stop_though_a_command_never_answers(home, launch, answer):
    """The stand-in for a node is this test, which runs the task that was submitted."""
    program(home.root / "sbatch", f"#!/bin/sh\ntouch '{home.root}/submitted'\n{answer}")
    program(home.root / "scancel", "#!/bin/sh\nsleep 120")
    configure(home, ["hang"], launcher="slurm")
    process = launch(PATH=f"{home.root}:{os.environ['PATH']}")
    wait_for((home.root / "submitted").exists)
    [script] = home.sweeps.glob("*/*/work/task.sh")
    with subprocess.Popen(["bash", script], env=os.environ | {"SLURM_ARRAY_TASK_ID": "0"}) as task:
        try:
            wait_for_pids(home, 1)
            terminate(home, process)
            task.wait(GRACE_S * 0.75)
        finally:
            task.terminate()
    assert survivors(home) == []
