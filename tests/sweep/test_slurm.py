"""A real controller and two real nodes, on the loopback of a network namespace of their own."""

import getpass
import os
import shutil
import socket
import subprocess
from collections import Counter
from contextlib import ExitStack

import pytest

from tests.support import LAPTIME, wait_for
from tests.sweep.helpers import configure, results, starts

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser={user}
AuthType=auth/none
CredType=cred/none
MpiDefault=none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
SelectType=select/linear
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
StateSaveLocation={folder}
SlurmctldPidFile={folder}/controller.pid
SlurmdSpoolDir={folder}/%n
SlurmdPidFile={folder}/%n.pid
NodeName=node1 NodeHostname={host} NodeAddr=127.0.0.1 Port=17001 CPUs=1
NodeName=node2 NodeHostname={host} NodeAddr=127.0.0.1 Port=17002 CPUs=1
PartitionName=all Nodes=ALL Default=YES State=UP
"""
# Names resolve only if some interface besides loopback has an address.
NETWORK = """
ip link set lo up && ip link add v0 type veth peer name v1 && ip address add 192.0.2.1/24 dev v0 &&
ip link set v0 up && ip link set v1 up && echo ready && exec cat
"""


@pytest.fixture
def in_cluster(tmp_path):
    """The start of a command line that runs beside the cluster."""
    if not all(map(shutil.which, ("slurmctld", "slurmd", "sbatch", "ip"))) or os.geteuid():
        pytest.skip("needs Slurm, and root")
    if subprocess.run(["unshare", "-n", "true"], capture_output=True).returncode:
        pytest.skip("this container cannot make a network namespace")
    path = tmp_path / "slurm.conf"
    host = socket.gethostname().partition(".")[0]
    path.write_text(CONFIGURATION.format(host=host, user=getpass.getuser(), folder=tmp_path))
    with ExitStack() as stack:

        def spawn(*command, **options):
            process = stack.enter_context(subprocess.Popen(command, text=True, **options))
            stack.callback(process.kill)
            return process

        holder = spawn(
            "unshare", "-n", "sh", "-c", NETWORK, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert holder.stdout.readline() == "ready\n"
        prefix = ["nsenter", "-t", str(holder.pid), "-n", "env", f"SLURM_CONF={path}"]
        daemons = [spawn(*prefix, "slurmctld", "-D")]
        daemons += [spawn(*prefix, "slurmd", "-D", "-N", node) for node in ("node1", "node2")]

        def is_ready():
            assert all(daemon.poll() is None for daemon in daemons)
            states = subprocess.run([*prefix, "sinfo", "-hNo%T"], capture_output=True, text=True)
            return states.stdout.split() == ["idle", "idle"]

        wait_for(is_ready)
        yield prefix
        subprocess.run([*prefix, "scancel", "--name=laptime"])


def test_a_sweep_uses_both_nodes_and_outlives_a_cancelled_task(home, in_cluster):
    ops = [*(f"op{i}" for i in range(8)), "gate1", "gate2", "gate3", "gate4", "gate5"]
    configure(home, ops, launcher="slurm", timeout_s=12)
    with subprocess.Popen([*in_cluster, *LAPTIME, "--home", home.root, "sweep"]) as sweep:
        try:
            # Each task is now held in its first gate.
            wait_for(lambda: len(list(home.root.glob("gate*.pids"))) == 2)
            (home.root / "open").touch()
            [job_file] = home.sweeps.glob("*/*/work/slurm-job")
            subprocess.run([*in_cluster, "scancel", f"{job_file.read_text()}_0"], check=True)
            assert sweep.wait(180) == 0
        finally:
            sweep.terminate()

    assert {node for _, _, node, _ in starts(home)} == {"node1", "node2"}
    fates = Counter((entry["slot"], entry["status"]) for entry in results(home).values())
    assert {fate for fate in fates if fate[1] != "passed"} == {("task-1", "timeout")}
    assert sorted(Counter(op for op, *_ in starts(home)).values()) == [1] * (len(ops) - 1) + [2]
