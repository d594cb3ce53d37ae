"""A real controller and two real nodes, on the loopback of a network namespace of their own."""

import subprocess
from collections import Counter

import pytest

from laptime.sweep import slurm
from tests.networks import slurm_cluster
from tests.support import LAPTIME, wait_for
from tests.sweep.helpers import configure, results, starts


@pytest.fixture
def in_cluster(tmp_path):
    with slurm_cluster(tmp_path) as prefix:
        yield prefix


def test_a_sweep_uses_both_nodes_and_outlives_a_cancelled_and_a_requeued_task(home, in_cluster):
    ops = [*(f"op{i}" for i in range(8)), "gate1", "gate2", "gate3", "gate4", "gate5"]
    configure(home, ops, launcher="slurm")
    # This would hide the job, and the sweep would submit its operators again.
    hiding = ["SQUEUE_PARTITION=other", "SQUEUE_STATES=SUSPENDED"]
    command = [*in_cluster, *hiding, *LAPTIME, "--home", home.root, "sweep"]

    def run(*arguments):
        return subprocess.run([*in_cluster, *arguments], capture_output=True, text=True)

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as sweep:
        try:
            # Each task is now held in its first gate.
            wait_for(lambda: len(list(home.root.glob("gate*.pids"))) == 2)
            (home.root / "open").touch()
            [job_file] = home.sweeps.glob("*/*/work/slurm-job")
            cancelled, requeued = (f"{job_file.read_text()}_{task}" for task in (0, 1))
            run("scancel", cancelled).check_returncode()
            run("scontrol", "requeue", requeued).check_returncode()
            # Slurm would hold it back for two minutes.
            wait_for(lambda: "PENDING" in run("squeue", "-ho%T", f"-j{requeued}").stdout)
            run("scontrol", "update", f"JobId={requeued}", "StartTime=now").check_returncode()
            said = sweep.communicate(timeout=300)[1]
        finally:
            sweep.terminate()

    assert sweep.returncode == 0, said
    assert said.count("Submitted Slurm job") == 2
    assert {node for _, _, node, _ in starts(home)} == {"node1", "node2"}
    assert {entry["status"] for entry in results(home).values()} == {"passed"}
    assert sorted(Counter(op for op, *_ in starts(home)).values()) == [1] * (len(ops) - 2) + [2, 2]


@pytest.mark.parametrize(
    ("options", "added"),
    [
        ([], ["--gres=gpu:1"]),
        (["--gres=tmpfs:10G"], ["--gres=tmpfs:10G,gpu:1"]),
        (["--gres", "gpudirect:1", "--gres-flags=enforce-binding"], ["--gres=gpudirect:1,gpu:1"]),
        (["--gres=tmpfs:10G,gpu:h100:1"], []),
        (["--tres-per-task=gres/gpu=1"], []),
        (["--gpus-per-node=1"], []),
    ],
)
def test_each_task_asks_for_a_gpu(options, added):
    assert slurm.with_a_gpu(options) == options + added


def test_a_job_on_another_cluster_is_watched_there_and_seldom(tmp_path, monkeypatch):
    """With stand-ins, since several clusters need Slurm's accounting database."""
    for name, answer in {"sbatch": "7;west", "squeue": "CLUSTER: west", "scancel": ""}.items():
        (tmp_path / name).write_text(
            f"#!/bin/sh\necho {name} $1 >> {tmp_path}/log; echo '{answer}'"
        )
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(slurm, "_FIRST_PAUSE_S", 3600)
    job = slurm.submit("task.sh")
    assert slurm.Watch(job).is_queued()
    assert not job.is_queued()
    job.cancel()
    asked = (tmp_path / "log").read_text().splitlines()
    assert asked == ["sbatch --parsable", "squeue --clusters=west", "scancel --clusters=west"]
