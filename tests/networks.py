"""Network namespaces, and a real Slurm with two nodes on the loopback of one."""

import getpass
import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager

import pytest

from tests.support import wait_for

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
SECOND_INTERFACE = """
ip link add v0 type veth peer name v1 && ip address add 192.0.2.1/24 dev v0 &&
ip link set v0 up && ip link set v1 up
"""


@contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def namespace():
    """Yields the start of a command line that runs in it. Its third word names the namespace."""
    if not shutil.which("ip") or os.geteuid():
        pytest.skip("needs iproute2, and root")
    if subprocess.run(["unshare", "-n", "true"], capture_output=True).returncode:
        pytest.skip("this container cannot make a network namespace")
    script, pipe = "ip link set lo up && echo ready && exec cat", subprocess.PIPE
    with running("unshare", "-n", "sh", "-c", script, stdin=pipe, stdout=pipe) as holder:
        assert holder.stdout.readline() == "ready\n"
        yield ["nsenter", "-t", str(holder.pid), "-n"]


@contextmanager
def slurm_cluster(folder):
    """Yields the start of a command line that runs beside it."""
    if not all(map(shutil.which, ("slurmctld", "slurmd", "sbatch"))):
        pytest.skip("needs Slurm")
    path = folder / "slurm.conf"
    host = socket.gethostname().partition(".")[0]
    path.write_text(CONFIGURATION.format(host=host, user=getpass.getuser(), folder=folder))
    with namespace() as inside, ExitStack() as stack:
        subprocess.run([*inside, "sh", "-c", SECOND_INTERFACE], check=True)
        prefix = [*inside, "env", f"SLURM_CONF={path}"]
        commands = [["slurmctld", "-D"], *(["slurmd", "-D", "-N", f"node{n}"] for n in (1, 2))]
        daemons = [stack.enter_context(running(*prefix, *command)) for command in commands]

        def ask(*command):
            return subprocess.run([*prefix, *command], capture_output=True, text=True).stdout

        def is_ready():
            assert all(daemon.poll() is None for daemon in daemons)
            return ask("sinfo", "-hNo%T").split() == ["idle", "idle"]

        wait_for(is_ready)
        try:
            yield prefix
        finally:
            ask("scancel", "--partition=all")
            wait_for(lambda: not ask("squeue", "-h"))
