"""Real Dask clusters, started as the manual starts them. The benchmarks use them too."""

import os
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tests.networks import running
from tests.support import free_port, wait_for

DASK = Path(sys.executable).with_name("dask")
NO_DASHBOARD = ("--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@dataclass
class DaskCluster:
    address: str
    folder: Path
    stack: ExitStack
    scheduler: object = None
    workers: list = field(default_factory=list)

    def settings(self, partitions=None):
        storage = f"[storage]\npartitions = {partitions}\n" if partitions else ""
        return f'{storage}[cluster]\nscheduler = "{self.address}"\n'

    def add_worker(self, host="127.0.0.1", prefix=()):
        options = ["--host", host, "--nthreads", 1, "--no-nanny", "--local-directory", self.folder]
        command = [*prefix, DASK, "worker", self.address, *options]
        self.workers.append(self.start(f"worker-{len(self.workers)}", command, "Registered to"))

    def start(self, name, command, when_ready):
        log = self.folder / f"{name}.log"
        output = self.stack.enter_context(log.open("w"))
        # Dask would wait five minutes for a worker that has stopped answering.
        environment = os.environ | {"DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL": "40s"}
        options = {"stdout": output, "stderr": output, "env": environment, "cwd": self.folder}
        process = self.stack.enter_context(running(*command, *NO_DASHBOARD, **options))
        wait_for(lambda: process.poll() is not None or when_ready in log.read_text())
        assert process.poll() is None, log.read_text()
        return process


@contextmanager
def local_cluster(folder, worker_count, host="127.0.0.1", prefix=()):
    port = free_port()
    with ExitStack() as stack:
        cluster = DaskCluster(f"tcp://{host}:{port}", folder, stack)
        command = [*prefix, DASK, "scheduler", "--host", host, "--port", port]
        cluster.scheduler = cluster.start("scheduler", command, "Scheduler at")
        for _ in range(worker_count):
            cluster.add_worker(host, prefix)
        yield cluster
